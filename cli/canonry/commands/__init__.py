"""The `canonry` command. Server code is imported inside the command that needs it."""
