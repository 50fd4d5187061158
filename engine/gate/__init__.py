"""Approving agents on their trials and packs, and what leads up to that."""
