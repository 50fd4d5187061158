"""Approving agents on their trials and packs."""
