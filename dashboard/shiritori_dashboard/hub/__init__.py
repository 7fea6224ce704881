"""The dashboard as the hub of several tables: the broker, what comes up and what goes down."""
