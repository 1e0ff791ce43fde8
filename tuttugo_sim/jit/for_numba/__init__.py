"""What numba is taught, so that it can compile the functions that `compiling` marks.

Importing numba takes longer than a short run, so this is imported only when such a function is called.
"""
