"""What Markdown editors write in a note: properties, and markup that they hide."""
