"""The graph in an SQLite file."""
