"""Solves Tuttugo exactly, as a Markov chain over the positions between rounds.

`rounds.py` says how one round can go, `chain.py` lists every position that those lead to, `picks.py` adds what the
policies pick, and `markov.py` does the linear algebra. `exact.py` answers `solve`, with the figures that
`exact_figures.py` reads off the chain, and `adviser.py` answers `advise`.
"""
