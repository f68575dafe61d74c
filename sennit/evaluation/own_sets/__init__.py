"""Labelled sets that are made from a home's own data, and searched in that home."""
