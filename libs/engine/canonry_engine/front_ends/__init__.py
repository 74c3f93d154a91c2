"""Memory for a front end that keeps its own chat and builds its own prompts."""
