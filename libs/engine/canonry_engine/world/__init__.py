"""A story's world: reading it, editing it, its secrets, its time and its choices."""
