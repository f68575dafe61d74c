"""What other assistants and memories export, told by its shape: a format a file."""
