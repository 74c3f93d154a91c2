"""Redis, which only makes things quicker. It may be down or wiped at any time."""
