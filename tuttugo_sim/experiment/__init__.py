"""Reading an experiment, and planning its points."""
