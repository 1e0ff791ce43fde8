"""What an experiment varies: its swept keys, their values, and what they change."""
