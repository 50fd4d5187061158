"""What follows from the history: suspect tools, differences, and the choice of a model."""
