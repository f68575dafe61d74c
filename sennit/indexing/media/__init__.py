"""The slow work on recordings and pictures, which waits until all text is searchable."""
