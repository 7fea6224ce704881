"""The people who play: Today, their pages and details, the roster, letters and privacy."""
