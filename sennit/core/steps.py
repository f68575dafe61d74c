"""What the name of a step, as a write reports its progress, tells of the index."""

BEFORE_KEYWORDS = frozenset({"Waiting for another writer", "Reading", "Chunking"})
"""Once any other step reports, the text can be searched by keyword."""
