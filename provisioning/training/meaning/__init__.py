"""Trains the classifier in `shiritori_device.language.meaning`."""
