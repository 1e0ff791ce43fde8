"""What a kernel records of each game, and which of it is tallied beyond sums and squares."""

from dataclasses import dataclass

# Every outcome starts with these. `winners` has a bit per seat, and is 0 for an unfinished game.
CORE_COLUMNS = ("winners", "length")
WINNERS, LENGTH = range(2)


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...] = CORE_COLUMNS  # a per-seat column ends in the seat's number
    pairs: tuple[tuple[str, str], ...] = ()  # columns whose ratio is estimated
    histograms: tuple[str, ...] = CORE_COLUMNS  # columns whose distribution is kept
    curves: tuple[str, ...] = ()
    curve_steps: int = 0
