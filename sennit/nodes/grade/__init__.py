"""Whether the evidence answers the query."""
