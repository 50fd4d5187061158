"""Short, stable digests of definitions. Results with equal fingerprints are pooled."""

import hashlib
import json


def fingerprint(*parts: object) -> str:
    """Digest JSON-like values. Stored histories depend on this never changing."""
    text = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]
