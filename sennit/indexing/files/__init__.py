"""Finding files, and keeping the ledger in line with them."""
