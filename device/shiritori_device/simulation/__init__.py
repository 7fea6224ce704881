"""A stand-in resident in a simulated room, for `shiritori simulate` and the tests."""
