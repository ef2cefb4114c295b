"""Taggers, their training and the bundled weights."""
