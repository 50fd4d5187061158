"""Whether the setup works, before a run spends money on it."""
