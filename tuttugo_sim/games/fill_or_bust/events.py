"""What the kernel's log can hold. `kernel/logger.py` gives each event's numbers."""

TURN, DRAW, SHUFFLE, DECLINE, TOSS, KEEP, FILLED, BANK, LOSE, DOCK, SCORE, CLOSING, END = range(13)
STRAIGHT, STREAK, WIN, CUT_OFF, BUST = range(13, 18)
