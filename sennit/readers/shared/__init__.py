"""What the readers have in common: decoding, names, links, tables and limits."""
