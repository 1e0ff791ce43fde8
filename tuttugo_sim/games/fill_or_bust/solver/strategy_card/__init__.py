"""The strategy card: best play for points, cut down to a few rules of thumb (`strategy.py`) in words (`text.py`)."""
