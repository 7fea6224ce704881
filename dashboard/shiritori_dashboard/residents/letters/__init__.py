"""Monthly letters for families."""
