"""Limits that hold for every game. docs/reference/input.md lists them with each game's own."""

from .errors import InputError
from .kinds import Whole

MOST_PLAYERS = 12
GAMES = Whole(1, 10**12)
GAME_NUMBER = Whole(0, 10**12)
SEED = Whole(0, 2**64 - 1)
THREADS = Whole(1, 1024)
MOST_POINTS = 100_000  # settings in a sweep or a search
MOST_POLICIES = 20
MOST_DECISIONS = 64
MOST_OPTIONS = 64
MOST_LOCALS = 128  # the numbers in local variables that a learner can be shown
LOCAL_LIST_ITEMS = 12  # of each list among those
MOST_HOUSE_RULES = 20
MOST_OWN_METRICS = 50
MOST_MEMORIES = 32  # names, in one house rule
MOST_SEAT_ORDERS = 5_000  # of one table in a tournament
MOST_OUTCOME_CELLS = 500_000_000
MOST_PLAYTESTS = 10_000  # rows of games in a sheet
MOST_PLAYTEST_RULES = 500  # different sets of rules among them
LARGEST_FILE = 1_000_000  # bytes, of a text file

DEFAULT_SEED = 1
DEFAULT_GAMES = 1_000_000
DEFAULT_CEILING = 100_000_000  # on games, when a precision is asked for


class TooManyPoints(InputError):
    """A grid cannot be listed. A search explores it instead."""


def check_points(count: int, which: str) -> None:
    """Refuses a sweep that has too many points. `which` says what was counted."""
    if count > MOST_POINTS:
        raise TooManyPoints(f"sweep has {count:,} points {which}. The limit is {MOST_POINTS:,}.", "sweep")
