"""Runs: planning, scheduling, the budget and the worker process."""
