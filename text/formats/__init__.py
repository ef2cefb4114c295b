"""Readers of input files: a file for each format, all yielding `Record`s."""
