"""The pages, one blueprint for each area."""
