"""The search for the setting to recommend.

`candidates` adds the base rules to the grid, and puts them all in order of nearness. `race` finds the most promising,
by the games that `screening` plays and judges, and `trade_off` does so for several objectives. In a grid that is too
large, `exploring` first picks the candidates. `tune` plays those on a fresh seed, and makes the `Recommendation`s,
which are all that a report reads. A sweep has played every candidate already, so it only chooses among them.
"""
