"""What a designer wants of the game: targets, the table [tune], and how a setting is chosen by them."""
