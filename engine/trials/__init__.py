"""Tool trials: the format, throwaway worlds, the tool loop, checks and verdicts."""
