"""House rules: a designer's functions that change a game at set moments, through its table."""
