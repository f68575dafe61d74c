"""From a source to the chunks that keyword search reads."""
