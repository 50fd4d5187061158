"""What acts in a trial: our loop around a model, or a script."""
