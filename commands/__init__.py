"""One module for each command: `add_arguments`, and `execute`, which imports what it needs."""
