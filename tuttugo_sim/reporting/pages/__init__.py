"""The first page of a report. Each module's `page` makes one from a study.

page       the `Page` that they all return
change     a change of rules, with its scorecard. `verdicts` picks its two sentences
plain      one run, or settings that change no rule
ranking    a tournament
rulings    an audit
strategy   the decisions
"""
