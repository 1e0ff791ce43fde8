"""The policy `learned`, which learns to win any game by playing it. docs/internals/learner.md has the method.

position   the numbers that it sees of a game, which `encoding` turns into a network's inputs
network    gives an option's chance to win, and `training` improves it from games that were played
player     a network with its encoding, as data
brain      a player at one job's table, which `entry` lets a kernel or a house rule ask
witness    notes the positions in which it decides, and `lines` lets a rule of thumb decide in its place
practice   makes a player in `rounds` of games that are played in `shards`, and `strength` measures one
players    finds the players that a job needs, in a cache or by practice
"""
