"""Users' Python code, in processes of its own. `host.py` says how they fit together."""
