"""Writes configurations and trials from what users have: servers, episodes and transcripts."""
