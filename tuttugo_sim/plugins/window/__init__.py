"""What a designer's compiled code sees a game through: a policy's view, or a house rule's table."""
