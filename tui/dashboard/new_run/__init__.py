"""Putting a new run together."""
