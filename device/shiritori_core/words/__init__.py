"""Kana rules, the lexicon, readings and themes."""
