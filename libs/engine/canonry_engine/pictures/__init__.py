"""Pictures of messages, and generated portraits."""
