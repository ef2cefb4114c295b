"""The Beam graphs, and the planning and running of them."""
