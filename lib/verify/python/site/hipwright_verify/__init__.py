"""What verify adds to a Python program. See docs/internals/python.md."""
