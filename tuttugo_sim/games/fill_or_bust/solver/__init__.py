"""Exact answers for Fill or Bust, by dynamic programming. They serve `solve`, `advise` and the solved policies.

    turn/           one turn: what dice and cards offer, and best play once each way of ending it has a value
    points/         gives those endings their points, for the play that banks most
    win/            gives them their chances of winning, by value iteration over both players' scores
    strategy_card/  cuts best play for points down to a few rules of thumb
    advise/         values every legal move in one position

`solve.py` turns the solutions into figures. `supported_rules.py` and `endless.py` refuse rules that cannot be solved,
and `frozen.py` fits solved moves to rules other than those that they were solved for.

The solvers take draws as independent. They share only the tables of keeps and cards with the kernel, so that a mistake
in either shows as a disagreement. Their words:

    unit     the most points that divide every amount. Scores and turn points are counted in units
    ceiling  the most turn points that are solved. Beyond it, every value goes on in a straight line
    phase    a kind of card, and which of its FILLs is being tossed for
    layer    a separate table for each place in a streak of blank turns, or for the last turn of a game
    lane     one of the WIDTH turns that the win solver works on at once, in vector registers
"""
