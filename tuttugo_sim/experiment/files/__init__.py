"""Experiments as files: reading TOML, laying keys over a file, and writing an experiment out."""
