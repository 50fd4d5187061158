"""Results written out for other programs."""
