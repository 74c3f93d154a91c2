"""Measurements, each run as a module from the root of the checkout."""
