"""The matrix, a live run, and the pages behind a cell."""
