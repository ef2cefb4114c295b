"""Sends the tables, or what changed in them, to a knowledge base."""
