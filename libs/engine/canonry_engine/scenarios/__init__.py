"""Scenarios and their types: writing, keeping, drafting and starting them."""
