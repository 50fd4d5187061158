"""The YAML format of trials."""
