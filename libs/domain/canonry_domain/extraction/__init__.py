"""What a model proposes about an exchange, and the one gate that it passes."""
