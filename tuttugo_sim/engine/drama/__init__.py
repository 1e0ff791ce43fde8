"""The further play behind the metrics of drama and skill. docs/internals/statistics.md has the method.

forecast   fits each seat's chance to win as a turn begins, with the learner's network
watching   follows a run's games turn by turn, for the waits and the chances
parts      plays what some metrics need, or finds it in the cache
"""
