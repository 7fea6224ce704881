"""The list of residents, read from the files that facilities already keep."""
