"""Takes a designer's function together with all that it reads, and gives the whole a fingerprint.

numba freezes globals when it compiles, and never looks again. So each run pickles the function by value, and compiles
what comes out of that pickle and nothing else. A hash of the pickle then covers all that the compiled code can read.
"""
