"""Trains the phoneme readers, and fits the weights that rank what was heard."""
