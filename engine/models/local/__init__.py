"""Models that run inside tauglich, on llama.cpp."""
