"""Records, offsets, sentences, words, tag schemes and file formats."""
