"""The tool of a usage reader, and trials of whether it keeps to its assignment."""
