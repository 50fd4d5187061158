"""The History view: runs, attempts, trends, and cost against pass rate."""
