"""The hits, and the cited context."""
