"""Packs: the format, mechanical checks, the judge and its calibration."""
