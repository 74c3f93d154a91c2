"""A plan before a reply, and a check after it. Neither is ever evidence."""
