"""The questions that a designer can ask. Each takes an experiment and a dispatcher, and returns a study."""
