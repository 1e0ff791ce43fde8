"""Plays a block that runs a designer's code under watch, and says whose fault a failure is."""

import re
from collections import deque
from collections.abc import Callable

import numpy as np

from ...base.errors import EndlessError, PolicyError
from ...jit.steps.machine.numbers import CULPRIT
from ...plugins.calls import call_under_way
from ...plugins.watchdog import LONGEST_CALL_SECONDS, Endless, failure_in_play, watched
from ...plugins.window.record import NO_RULE
from ...plugins.window.traced import ActionRefused
from ...plugins.window.window import Outgrown
from ..kernel.block import Block, IllegalAnswer, Stopped
from .job import Job

_WITH_PLACE = re.compile(r"(?P<place>.*?, line \d+): (?P<reason>.*)", re.DOTALL)


def play_watched(job: Job, play: Callable[[], None], block: Block) -> None:
    """Raises a `PolicyError` if a policy, a house rule or an own game fails, or a call or a turn does not end."""
    window = block.window
    last_calls: deque[object] = deque(maxlen=2)

    def under_way() -> object:
        last_calls.append(call_under_way(window))
        return int(window.turns) or last_calls[-1]

    try:
        watched(play, under_way, block.stop)
    except Exception as error:
        if block.stop[0]:
            raise Stopped from None
        if isinstance(error, Outgrown):
            raise
        # An endless turn may be stopped in the middle of one of its many calls.
        is_between_calls = isinstance(error, Endless) and window.turns and len(set(last_calls)) > 1
        if (call_under_way(window) and not is_between_calls) or isinstance(error, IllegalAnswer):
            raise _failure_of_plugin(job, block, error) from None
        if window.turns:
            raise _failure_of_game(job, block, error) from None
        raise
    finally:
        if window.outgrown:  # a rule may have caught that, or failed for it
            raise Outgrown


def _field(job: Job, block: Block, name: str) -> int:
    """A field of the game that was last in hand."""
    lanes = block.state.view(np.int32) if block.window.in_lanes else block.state
    return int(lanes[job.game.kernel.game.first_rows()[name], block.window.lane])


def _how_to_see(job: Job, block: Block) -> str:
    return job.how_to_see(block.first + _field(job, block, "number"))


def _with_culprits(text: str, block: Block) -> str:
    for culprit in block.window.culprits:
        text = text.replace(CULPRIT, str(culprit), 1)
    return text


def _failure_of_plugin(job: Job, block: Block, error: Exception) -> PolicyError:
    window = block.window
    if window.rule == NO_RULE:
        seat = _field(job, block, "decider")
        subject = f"policy {job.seats[seat].label} in seat {seat + 1}"
    else:
        rule = job.house_rules[window.rule]
        subject = f"house rule {rule.label}, in {rule.interface.table._MOMENTS[window.moment]},"
    what = ""
    if isinstance(error, ActionRefused):
        what = f"failed: {_with_culprits(str(error), block)}"
    elif isinstance(error, IllegalAnswer):
        what = f"answered {window.answered}, but {error}"
    return failure_in_play(error, subject, what, _how_to_see(job, block))


def _failure_of_game(job: Job, block: Block, error: Exception) -> PolicyError:
    turn = _field(job, block, "turn")
    when = f"turn {turn:,}" if turn else "set_up"
    then = _how_to_see(job, block)
    if isinstance(error, Endless):
        what = f"{when} of {job.game.name} was still in this loop after {LONGEST_CALL_SECONDS} seconds"
        return EndlessError(f"{error}: {what}. {then}")
    found = _WITH_PLACE.fullmatch(str(error.args[0]) if error.args else "")
    place, reason = found.groups() if found else (job.game.spec, str(error))
    reason = _with_culprits(reason, block).rstrip(".")
    return PolicyError(f"{place}: {job.game.name} failed in {when}: {type(error).__name__}: {reason}. {then}")
