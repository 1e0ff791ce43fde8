"""Turns Python into machine code. Everything that touches numba's internals is here.

There are two ways, and both end in LLVM, the compiler library that numba uses. A game's rules are *steps*, which
`steps/` compiles itself, to play many games at once. Solvers and tallies are ordinary numba functions, declared with
the decorators in `compiling`. Either way the result is a *kernel*: a compiled function that Python can call.

    steps/      the step compiler
    streams     the random numbers of a game
    compiling   the decorators for numba functions
    lowering    two changes to how numba compiles them
    native      teaches numba a function from LLVM instructions, as `reals` does
    cache       keeps kernels and solved tables on disk, under the hashes from `sources`
"""
