"""The Python that a step is written in: its statements, expressions and built-in functions."""
