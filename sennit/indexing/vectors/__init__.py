"""Embedding chunks, here or on workers."""
