"""The background workers. An actor is woken by name and calls one use case."""
