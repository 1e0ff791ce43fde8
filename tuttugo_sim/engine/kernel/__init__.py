"""What a game's kernel is built from. A kernel is the compiled code that plays many games at once, one in each lane."""
