"""Characters, as their cards describe them."""
