"""What a Python program calls: a whole run, or one trial for an agent of its own."""
