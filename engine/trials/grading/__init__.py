"""From an episode to a verdict."""
