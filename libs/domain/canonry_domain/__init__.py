"""Events and rules. No I/O, clock, randomness or model: those arrive as arguments."""
