"""Tables of text. Each is a `TextTable`, which the terminal, the pages and notebooks all can show.

exhibits      for a first page, with rounded figures
runs          every figure of a run, or some of each run, with intervals
differences   the results of a tournament, an audit, a comparison or own cards, with intervals
assumptions   the rules, house rules and definitions
"""
