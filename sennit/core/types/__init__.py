"""The values that pass between the layers, and those that users receive."""
