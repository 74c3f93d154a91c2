"""Postgres holds the log, projections and jobs. Redis holds only what may be lost."""
