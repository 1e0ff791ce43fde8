"""A module for each question. Each picks its verdict and its exhibit from typed findings, and returns a `Page`."""
