import secrets


def new_id() -> str:
    """Random, so that no id says anything about its text or its time."""
    return secrets.token_hex(10)
