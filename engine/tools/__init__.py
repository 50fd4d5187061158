"""What a model can call: the tool API, throwaway worlds, and where tools come from."""
