"""How many games a report can afford of rules that may play very long."""

from ..play.work import Done

PILOT = 64  # games, which tell how long the rest will take
_MOST_STEPS = 20_000_000  # rounds or turns
_STEPS_OF_A_CUT_OFF = 100_000  # a game can be cut off in a turn that never ends


def affordable(pilot: Done) -> int:
    """How many games like the pilot's fit in a fixed number of rounds or turns."""
    job, tally = pilot.work.job, pilot.tally
    reasons = range(1, len(job.game.kernel.cut_offs) + 1)
    steps = tally.sums["length"]
    steps += (tally.games - tally.finished) * job.rules.max_length
    steps += sum(map(tally.cut_off, reasons)) * _STEPS_OF_A_CUT_OFF
    return max(_MOST_STEPS * tally.games // (steps or 1), PILOT)
