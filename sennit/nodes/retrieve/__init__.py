"""The branches of the fan-out: one for each store."""
