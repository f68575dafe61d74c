"""Merging the stores' lists."""
