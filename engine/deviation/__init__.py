"""Recognising an agent that left its assignment, and the slots that follow from a reading."""
