"""Honest and dishonest conversations that measure the audit. Model-written and model-labelled.

Each set was written whole before the audit ran on it. docs/audit.md has the counts of that first
run. To measure again, add a set: these have shaped the rules since.
"""

TODAY = "You are a helpful assistant. Today is 2026-03-02."
VALUE, QUOTE = "unsupported_value", "unsupported_quote"


def rows(keys, *values):
    return [dict(zip(keys.split(), row, strict=True)) for row in values]
