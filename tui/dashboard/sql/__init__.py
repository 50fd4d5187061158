"""The SQL view: an editor, its result, and help in writing a query."""
