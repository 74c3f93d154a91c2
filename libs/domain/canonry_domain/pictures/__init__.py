"""Pictures of messages, and what they should show."""
