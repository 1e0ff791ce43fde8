"""The questions that a designer can ask. Each takes an experiment and a workshop, and returns a study."""
