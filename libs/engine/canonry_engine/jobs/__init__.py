"""Running what stories are owed."""
