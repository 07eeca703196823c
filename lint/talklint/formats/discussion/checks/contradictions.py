"""Empty. Remove it with its entry in handler.py."""
