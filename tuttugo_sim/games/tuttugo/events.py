"""What the kernel's log can hold. `kernel/logger.py` gives each event's numbers."""

ROUND, PICK, ROLL, TAKE, STEAL, FLIP, RESCUE, HEADS_UP, ANTE, STACK, END = range(11)
