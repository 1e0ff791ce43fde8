"""What a step keeps its numbers in: the state of a game, variables, lists and tables."""
