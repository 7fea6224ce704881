"""One module for each `shiritori` command. Heavy imports wait until it runs."""
