"""All that the rest of the package knows about Fill or Bust."""

from collections.abc import Sequence

from ...base.errors import InputError
from ...engine.descriptor import Descriptor
from ...plugins.policy import Policy
from .kernel import KERNEL
from .metrics import CLOCK, METRICS, tables
from .narrate import narrate
from .policies import BUILT_IN
from .rules import FillOrBustRules
from .solver.exact import SOLVER
from .solver.win_solver import win_problem
from .view import INTERFACE


def _notes(rules: FillOrBustRules, seats: Sequence[Policy]) -> list[str]:
    solved, notes = [policy for policy in seats if policy.solved], []
    if solved and rules.draw == "deck" and rules.has_cards:
        notes.append("Solved policies take draws as independent, but play here with a real deck.")
    if rules.players > 2 and any(policy.name == "best_win" for policy in solved):
        notes.append("With more than two players best_win is an approximation: it plays against the leading rival.")
    if rules.vengeance_cards and any(policy.parameters.get("spite") == 0 for policy in solved):
        notes.append(
            "A policy with spite=0 gives no value to a rival's loss, so it takes Vengeance seldom or never. "
            "best_points(spite=1) counts the penalty as its own gain."
        )
    return notes


def _ladder(rules: FillOrBustRules) -> list[str]:
    steps = ["random", "threshold", "by_dice", "strategy_card", "best_points(spite=1)"]
    try:
        win_problem(rules)
    except InputError:
        return steps
    return [*steps, "best_win"]


GAME = Descriptor(
    name="fill-or-bust",
    title="Fill or Bust",
    rules=FillOrBustRules,
    interface=INTERFACE,
    built_in=BUILT_IN,
    kernel=KERNEL,
    metrics=METRICS,
    narrate=narrate,
    clock=CLOCK,
    tables=tables,
    notes=_notes,
    ladder=_ladder,
    solver=SOLVER,
    rulings=(
        "Turn points carried from earlier cards are part of what Must Bust banks and Double Trouble doubles, and "
        "stay at risk when Vengeance is declined.",
        "Leaders are judged by the scores when Vengeance is drawn.",
        "A closing phase is called off if one of its turns ends with nobody at the goal.",
    ),
    headline=("points_per_turn", "blank_turn_rate", "redraw_rate", "margin"),
    frequencies=("tosses", "fills", "redraw_rate", "vengeance_played", "vengeance_landed"),
    starter={"goal": [5000, 7500, 10000]},
)
