"""Trying a task, and keeping an attempt as a trial."""
