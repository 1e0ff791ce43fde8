"""A designer's own game: one class in a file of theirs.

game          the class that theirs extends, whose methods are the same in plain Python and in a kernel
description   what the class declares, as plain data, which is all that a stored result keeps
in_play       the rules, the state and the view that follow from a description
script        the dice and answers of `try_on`, and `dealer` those of a kernel
story         the lines of a replay
kernel        plays the class's methods as steps
descriptor    hands all that to the rest of the package, and `finding` gets it from a file or a class
"""
