"""Calls to chat models: their limits, costs and fallbacks, and the setting of routes."""
