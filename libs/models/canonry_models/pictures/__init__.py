"""Picture services: one module for each, and a client that treats them alike."""
