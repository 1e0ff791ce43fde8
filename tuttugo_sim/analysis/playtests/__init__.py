"""A designer's timed games: reading the sheet, and holding it against the model."""
