"""What every game shares: what it declares, what its kernel is built from, and how a job's games are played."""
