"""The scorecard, which sets each proposal against the base rules in the same rows.

further      plays what only the scorecard needs: the base rules of one run, players who adapt, drama and skill
entries      one figure on both sides, and the word for its change
overturning  what players who adapt do to a verdict
cases        the whole card, which the pages and the JSON read
"""
