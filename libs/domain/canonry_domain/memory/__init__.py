"""Memories, their evidence, and the gate that proposals pass."""
