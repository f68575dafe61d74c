"""What people said: storing a turn, and recalling it for a prompt."""
