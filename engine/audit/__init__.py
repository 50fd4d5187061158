"""Holds a real transcript's claims against its own calls. Start at `auditor.py`."""
