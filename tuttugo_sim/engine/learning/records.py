"""The records by which a learner's entry is told what to do, and where its arrays lie."""

import numpy as np

PLAYING, PRACTISING, WITNESSING = range(3)  # in the last, it plays and notes the positions that it meets
UNPRACTISED = -1  # as a decision's number

# A field that has a size beside it is an array's address.
BRAIN = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("mode", "in_lanes", "is_full"),
            *("explores", "doubt"),  # out of 2^16: the chance of any option, and the most noise on a logit
            *("weights", "weights_size", "inputs", "inputs_size", "starts", "starts_size"),
            *("memory_places", "memory_places_size", "single_memories"),
            *("samples", "samples_size", "sample_count"),
            *("rows", "values", "rows_size", "row_count"),
            *("seen", "seen_size", "seen_count", "fact_count", "local_room"),
            *("options_seen", "options_seen_size", "option_count", "option_size"),
        )
    ]
)
ASKING = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("brain", "decision", "is_of_seats", "local_count"),
            "is_watched",  # it is no decision, but the start of a turn
            "noted_as",  # from 1, the decision's number in a witness's notes
            *("lines", "lines_size"),  # of a rule of thumb, which then answers in the network's place
        )
    ]
)
NOTE_HEAD = 4  # numbers before a noted position's facts: the decision, the game, the place taken and the options
SURE_WIN = 2**24  # as a noted chance
