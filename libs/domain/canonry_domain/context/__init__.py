"""The prompt for one reply: what goes in it, within which budget."""
