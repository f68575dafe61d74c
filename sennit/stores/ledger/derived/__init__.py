"""What `rebuild` remakes from the sources, with no model."""
