"""Reading an exchange with a model, and recording what the gate lets through."""
