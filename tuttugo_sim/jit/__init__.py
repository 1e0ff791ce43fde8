"""Turns the package's Python into machine code.

There are two ways, and both end in LLVM, the compiler library that numba uses. A game's rules are *steps*, which
`steps/` compiles itself, to play many games at once. Solvers and the learner are ordinary numba functions, declared
with the decorators in `compiling`. Either way the result is a *kernel*: a compiled function that Python can call.

    steps/          the step compiler, which needs LLVM but not numba
    streams         the random numbers of a game
    processor       what code is compiled for
    instructions    a few series of LLVM instructions
    entries         how compiled functions call each other, and raise
    object_code     from instructions to a function in memory
    compiling       the decorators for numba functions
    reals, neurons  vectors for those functions
    for_numba/      all that numba itself is given. It is imported on first use
    cache           keeps kernels and solved tables on disk, under the hashes from `sources`
"""
