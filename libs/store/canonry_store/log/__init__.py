"""The event log, and the projections that are folded from it."""
