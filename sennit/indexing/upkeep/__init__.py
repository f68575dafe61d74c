"""Checking, forgetting, rebuilding, export and import."""
