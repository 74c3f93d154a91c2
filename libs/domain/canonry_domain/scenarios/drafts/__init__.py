"""Drafting a scenario: a model writes words, and code does the wiring."""
