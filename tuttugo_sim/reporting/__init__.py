"""Turns a stored `Study` into what a designer reads. Nothing here plays a game or chooses a setting.

Each package imports only from those above it:

    phrases/      keys, policies and amounts in the game's words
    findings/     what the runs show: changes, effects of swept keys, verdicts on targets, caveats and notes
    tables/       tables of text
    pages/        the first page of each question, with its verdict
    figures/      plots
    output/       the whole report as HTML and Markdown, and its first page in a terminal

A question says which page, tables and plots are its own through `presentation.Presentation`. `real_games/` words the
replies of `advise` and `calibrate`, which have no study.
"""
