"""A hidden Markov model, for names and for words."""
