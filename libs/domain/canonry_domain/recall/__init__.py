"""Finding what is relevant in all that someone has witnessed."""
