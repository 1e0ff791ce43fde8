"""Puts made-up positions to a designer's policy, with no kernel. That is how a solver learns what it would do."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Array, address_of
from ...base.rules import Rules
from ...jit.steps.machine.lanes import POOL
from ...plugins.policy import Policy
from ...plugins.policy_calls import entry_for
from ...plugins.watchdog import failure_in_play, watched
from ...plugins.window.named import table_of
from ..kernel.rule_values import rule_values
from ..kernel.windows import OpenWindow

_EVERY_LANE = -1


class Answers(NamedTuple):
    """What a policy answered in each position."""

    moves: Array
    drew_random_numbers: bool


def ask_directly(policy: Policy, decision: str, rules: Rules, seat: int, fields: Mapping[str, Any]) -> Answers:
    """`fields` has the game's fields that are not 0, each by position. A list's are by [position, place]."""
    view, entry = policy.interface.view, entry_for(policy, decision)
    first_rows = view._GAME.first_rows()
    state = view._GAME.new_array()
    opened = OpenWindow(state, rule_values(rules), view._GAME.tables_for(rules), view)
    window = opened.record
    named = table_of({})
    window.in_lanes, window.named = True, named.ctypes.data
    lanes = state.view(np.int32)
    lanes[first_rows["decider"]] = seat
    answers = np.zeros(max(map(len, fields.values())), np.int64)

    def ask_all() -> None:
        for start in range(0, len(answers), POOL):
            count = min(POOL, len(answers) - start)
            for name, by_position in fields.items():
                rows = np.atleast_2d(by_position[start : start + count].T)
                lanes[first_rows[name] :][: len(rows), :count] = rows
            asked = _EVERY_LANE if count == POOL else (1 << count) - 1
            entry.callee.entry(address_of(window), asked, entry.arguments, 1 << seat)
            answers[start : start + count] = lanes[first_rows["answer"], :count]

    try:
        watched(ask_all, lambda: int(window.games_shown))
    except Exception as error:
        subject = f"policy {policy.label} in seat {seat + 1}"
        raise failure_in_play(error, subject, then="Use `run` to find a game where it does.") from None
    return Answers(answers, bool(lanes[first_rows["policy_draws"]].any()))
