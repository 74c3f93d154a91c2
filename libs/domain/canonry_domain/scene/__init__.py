"""Where the story is now: the reflex tier."""
