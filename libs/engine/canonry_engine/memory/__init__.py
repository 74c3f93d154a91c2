"""Writing, listing and extracting memories."""
