"""The lists of policies, house rules and own metrics in an experiment: their specs, seats and labels."""
