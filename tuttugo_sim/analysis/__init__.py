"""The questions that a designer can ask. Each takes a plan and a dispatcher, and returns an answer."""
