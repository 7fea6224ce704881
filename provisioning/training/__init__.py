"""Everything that makes the weights that are shipped. None of it runs on a device."""
