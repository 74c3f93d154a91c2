"""Canonry: self-hosted AI roleplay whose memory is an event log."""
