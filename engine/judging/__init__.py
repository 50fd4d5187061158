"""How a judge is asked and believed, for the packs and the trials alike."""
