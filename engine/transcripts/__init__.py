"""Transcripts that other programs wrote, read into one neutral type. Start at `reading.py`."""
