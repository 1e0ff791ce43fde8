"""A designer's own metrics, which run as plain Python."""
