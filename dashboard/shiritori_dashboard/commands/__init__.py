"""The subcommands of `shiritori-dashboard`."""
