"""The HTTP API. A route decodes, calls one use case and encodes."""
