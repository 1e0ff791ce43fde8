"""Is a choice interesting, how is it played, and does anything break the game?

habits      how learned players answer each decision
features    what a rule of thumb may ask about a position and answer, with its words
fitting     finds the few lines that lose least against the learned player's own estimates
decisions   plays the simple ways to answer against learned players, and makes the answer
"""
