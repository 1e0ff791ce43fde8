"""The forms in which a study is shown.

`publish` writes a report into a result's folder, through `markup`, `drawing` and the files in `templates/`. `summary`
fills in the designer's own words. `terminal` prints the first page as plain text.
"""
