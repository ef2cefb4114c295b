"""What `show` and `browse` ask of a folder: searches, profiles, rankings and articles."""
