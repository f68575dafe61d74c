"""Ranking code."""
