"""The one numba pipeline for a designer's code. What it compiles gives Python's result, or stops with the line."""
