"""The embedded servers: provision, start and supervise."""
