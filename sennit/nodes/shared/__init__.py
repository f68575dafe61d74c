"""What every step of a search reads and writes."""
