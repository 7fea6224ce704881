"""What is kept in SQLite, one module for each kind of record."""
