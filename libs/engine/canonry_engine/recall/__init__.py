"""Embedding and searching."""
