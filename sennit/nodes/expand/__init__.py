"""Evidence that no single list has."""
