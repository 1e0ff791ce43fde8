"""Keys, policies and figures in the game's words. Nothing here decides what is worth saying.

`grammar` has the little English that the others need. `policies` names policies and house rules, `keys` names swept
keys and their values, and `quantities` names metrics and writes their figures. The words are in the game's `words.py`.
"""
