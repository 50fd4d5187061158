"""Removing old runs, or their transcripts, without changing any result."""
