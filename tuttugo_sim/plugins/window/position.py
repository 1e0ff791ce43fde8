"""Where a view writes a position for the learner, in an array of whole numbers."""

from ...base.limits import MOST_LOCALS, MOST_OPTIONS, MOST_PLAYERS

MOST_FACTS = 2000  # in all, those of the seats and of the house rules' memory included
MOST_FACTS_OF_A_SEAT = 100
COMMON_FACTS = 2  # the seat that decides, and the length so far. They come first
OPTION_SIZE = 3  # the option itself, and two facts about it

SEAT, PLAYERS, GAME_NUMBER, LOCAL_COUNT, OPTION_COUNT, FACT_COUNT, SEAT_FACT_COUNT, IS_WATCHED = range(8)
OPTIONS = 8
LOCALS = OPTIONS + OPTION_SIZE * MOST_OPTIONS
SEAT_FACTS = LOCALS + MOST_LOCALS  # by fact, and then by seat
FACTS = SEAT_FACTS + MOST_FACTS_OF_A_SEAT * MOST_PLAYERS
POSITION_SIZE = FACTS + MOST_FACTS
