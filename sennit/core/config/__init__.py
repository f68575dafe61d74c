"""What can be set: a home's settings, a search's options, and the ranking's weights."""
