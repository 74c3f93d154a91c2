"""Building the prompt for one reply."""
