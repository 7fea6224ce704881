"""Audio in, ranked readings out."""
