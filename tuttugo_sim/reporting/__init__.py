"""Turns a stored `Study` into what a designer reads. Nothing here plays a game or chooses a setting.

The sentences are in `templates/words.toml`, and the code only picks among them and fills them in.

    words, names, amounts   those sentences, keys and policies in the game's words, and figures as text
    text_table, tables      tables of text
    pictures                plots, as data
    rulebook, assumptions   the rule as it would be printed, and what the figures rest on
    pages/                  the first page of each question
    sections                what is closed below it
    output/                 all that as HTML, Markdown, images and plain text
    real_games/             the replies of `advise` and `calibrate`, which have no study
"""
