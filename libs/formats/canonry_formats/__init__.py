"""Files that players bring, as values."""
