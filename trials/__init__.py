"""The built-in tools, each beside its trials."""
