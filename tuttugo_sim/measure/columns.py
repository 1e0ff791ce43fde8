"""What a kernel records of each game, and which of it is tallied beyond sums and squares."""

from dataclasses import dataclass

# Every outcome starts with these. `winners` has a bit per seat, and is 0 for an unfinished game.
CORE_COLUMNS = ("winners", "length")
WINNERS, LENGTH = range(2)


@dataclass(frozen=True)
class Columns:
    """The columns of a game's outcome rows, and what else is tallied of them."""

    names: tuple[str, ...] = CORE_COLUMNS  # a per-seat column ends in the seat's number
    pairs: tuple[tuple[str, str], ...] = ()  # columns whose ratio is estimated
    histograms: tuple[str, ...] = CORE_COLUMNS  # columns whose distribution is kept
    curves: tuple[str, ...] = ()  # totals that the kernel keeps for each step, such as each round of a game
    curve_steps: int = 0  # the length of each curve
