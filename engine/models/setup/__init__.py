"""From a model's name to its endpoint, its settings and its price. Nothing here makes a request."""
