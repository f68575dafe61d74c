"""Models for what is not text: speech and pictures."""
