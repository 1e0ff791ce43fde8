"""The forms in which a study is shown.

`document` puts a report's sections in order, and `summary` fills in the designer's own. `publish` writes the document
into a result's folder, through `markup` and the files in `templates/`. `terminal` prints the first page as plain text.
"""
