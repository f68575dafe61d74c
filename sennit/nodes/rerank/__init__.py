"""The final order: the cross-encoder, variety, and what the user has done."""
