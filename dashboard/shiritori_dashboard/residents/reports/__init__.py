"""A report for a care conference: one A4 page on a period, beside the one before."""
