"""The log as a whole: what an event is, and how events fold into state."""
