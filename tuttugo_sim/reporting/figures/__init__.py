"""All that needs matplotlib. The terminal never waits for it."""
