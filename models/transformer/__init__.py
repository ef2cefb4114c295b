"""Tagging with a transformer encoder."""
