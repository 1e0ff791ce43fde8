"""What a game declares about itself. Start with `descriptor.py`."""
