"""The store: journals, the DuckDB index over them, and the views."""
