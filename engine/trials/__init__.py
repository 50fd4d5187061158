"""Tool trials: their format, the environment of one attempt, and its grading."""
