"""Packs: judged prompts with a rubric and a K.-o. rule."""
