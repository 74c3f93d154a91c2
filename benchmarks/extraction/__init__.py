"""How much of what a model proposes is true, before and after the gate."""
