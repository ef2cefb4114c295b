"""The output folder: table schemas, ids and commits."""
