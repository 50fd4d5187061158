"""Talking to models: wire protocols, retries, slots, prices, embedded and scripted models."""
