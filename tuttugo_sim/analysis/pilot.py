"""How many games a report can afford of rules that may play very long."""

from ..play.work import Done

PILOT = 64  # games, which tell how long the rest will take
_MOST_STEPS = 20_000_000  # rounds or turns
_STEPS_OF_A_CUT_OFF = 100_000  # a game can be cut off in a turn that never ends


def affordable(pilot: Done) -> int:
    job, tally = pilot.work.job, pilot.tally
    cut_off = sum(tally.cut_off(reason + 1) for reason in range(len(job.game.kernel.cut_offs)))
    unfinished = (tally.games - tally.finished) * job.rules.max_length + cut_off * _STEPS_OF_A_CUT_OFF
    return max(_MOST_STEPS * tally.games // (tally.sums["length"] + unfinished or 1), PILOT)
