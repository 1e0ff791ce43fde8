"""All that touches numba's internals: compiling, the disk cache, lanes and random streams."""
