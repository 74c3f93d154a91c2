"""How well a model, behind the gate, reads changes to a world."""
