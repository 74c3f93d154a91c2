"""Use cases: they join the rules to the store and the models."""
