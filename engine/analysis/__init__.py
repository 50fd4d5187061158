"""What follows from the history: suspect tools, and differences between runs."""
