"""Sessions as staff read, correct and export them, and the figures drawn from them."""
