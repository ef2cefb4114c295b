"""Profiles and articles for people to read: `show` in a terminal, and `browse` in a browser."""
