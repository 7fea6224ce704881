"""The live API, and the page that is the table's own screen."""
