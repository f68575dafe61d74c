"""Names, relations and facts: what the knowledge graph is made of."""
