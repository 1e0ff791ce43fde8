"""The search for the setting to recommend.

`points` adds the base rules to the grid. `tune` makes `candidates` of those, screens them (`screening`), puts the most
promising in line (`race`) and plays those on a fresh seed (`confirming`). A sweep has played them all already, and
only chooses (`sweep`). Both end in the `Recommendation`s of the result, which is all that a report reads.
"""
