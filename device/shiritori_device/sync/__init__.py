"""This table as one of a hub's: joining, records going up, and state coming down."""
