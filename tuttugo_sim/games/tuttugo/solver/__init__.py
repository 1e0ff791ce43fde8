"""Exact answers. They share no rule with the kernel, so that each checks the other."""
