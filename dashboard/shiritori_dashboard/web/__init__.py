"""What every page stands on: the app, security, language, navigation and errors."""
