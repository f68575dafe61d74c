"""Understanding source code: parsing, references, outlines and tracebacks."""
