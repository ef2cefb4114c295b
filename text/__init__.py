"""Records, offsets, sentences, words, tag schemes and file formats. Imports neither Beam nor torch."""
