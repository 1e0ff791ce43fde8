"""A designer's code: reading it, compiling it and calling it."""
