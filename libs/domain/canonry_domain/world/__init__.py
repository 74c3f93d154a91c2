"""The state of a story's world. A model proposes changes, and the fold decides."""
