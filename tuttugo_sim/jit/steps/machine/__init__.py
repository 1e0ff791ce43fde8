"""Writes instructions for many games at once: numbers, their storage, branches and loops."""
