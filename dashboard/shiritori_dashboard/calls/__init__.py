"""How calls are passed on to staff who have no page open."""
