"""Messages, sessions and turns."""
