"""From an experiment to stored results: reading, planning, playing and keeping."""
