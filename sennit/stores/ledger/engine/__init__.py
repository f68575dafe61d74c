"""What the tables stand on: connections, locks, statements and migrations."""
