"""From outcomes to figures: tallies, statistics, metrics and tables."""
