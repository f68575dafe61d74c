"""What models have made. It took time or money, so a rebuild and an export keep it."""
