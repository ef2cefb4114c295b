"""Commands, planning and the graph."""
