"""All that the rest of the package knows about Fill or Bust."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from ...base.errors import InputError
from ...engine.descriptor import Descriptor
from ...measure.wording import listed
from ...plugins.policy import Policy
from .card_names import unknown_names
from .kernel import KERNEL
from .metrics import CLOCK, METRICS, own_cards, tables
from .narrate import narrate
from .notes import endless_deck, untried_rewards
from .policies import BUILT_IN
from .rules import FillOrBustRules
from .solver.advise.adviser import ADVISER
from .solver.points.best_play import points_problem
from .solver.solve import SOLVER
from .solver.win.best_play import win_problem
from .table import HOUSE
from .view import INTERFACE
from .words import WORDS


def _notes(rules: FillOrBustRules, seats: Sequence[Policy]) -> list[str]:
    solved, notes = [policy for policy in seats if policy.solved], []
    if solved and rules.draw == "deck" and rules.has_cards:
        notes.append("Solved policies take draws as independent, but play here with a real deck.")
    if rules.players > 2 and any(policy.name == "best_win" for policy in solved):
        notes.append("With more than two players best_win is an approximation: it plays against the leading rival.")
    if rules.opening_minimum > rules.bank_minimum and any(policy.name != "best_win" for policy in solved):
        notes.append("Policies that are solved for points obey opening_minimum, but do not plan for it.")
    spiteful = [card.title for card in rules.deck if card.leader_loses]
    if spiteful and any(policy.parameters.get("spite") == 0 for policy in solved):
        declined = [card.title for card in rules.deck if card.leader_loses and card.optional]
        so = (
            f"takes {listed(declined)} seldom or never"
            if declined
            else f"sees less in {listed(spiteful)} than it is worth"
        )
        notes.append(
            f"A policy with spite=0 gives no value to a rival's loss, so it {so}. "
            "best_points(spite=1) counts the penalty as its own gain."
        )
    return notes


def _warnings(rules: FillOrBustRules, seats: Sequence[Policy]) -> list[str]:
    unknown = (unknown_names(rules, f"policy {policy.name}", policy.code.values()) for policy in seats if policy.code)
    return [*endless_deck(rules), *dict.fromkeys(chain(*unknown))]


def _rulings(rules: FillOrBustRules) -> list[str]:
    rulings = {
        "Turn points carried from earlier cards are part of what a card banks or multiplies, and stay at risk when a "
        "card is passed up.": rules.has_cards,
        "Leaders are judged by the scores as they stand, without the turn points.": any(
            card.leader_loses or card.barred_to_leader for card in rules.deck
        ),
        "A closing phase is called off if one of its turns ends with nobody at the goal.": (
            rules.ending in ("show_down", "equal_turns")
        ),
    }
    return [ruling for ruling, applies in rulings.items() if applies]


def _ladder(rules: FillOrBustRules) -> list[str]:
    steps = ["random", "threshold", "by_dice"]
    for problem, solved in ((points_problem, ["strategy_card", "best_points(spite=1)"]), (win_problem, ["best_win"])):
        with suppress(InputError):
            problem(rules)
            steps += solved
    return steps


GAME = Descriptor(
    name="fill-or-bust",
    title="Fill or Bust",
    rules=FillOrBustRules,
    interface=INTERFACE,
    built_in=BUILT_IN,
    kernel=KERNEL,
    metrics=METRICS,
    narrate=narrate,
    house=HOUSE,
    clock=CLOCK,
    tables=tables,
    notes=_notes,
    warnings=_warnings,
    warnings_from_play=untried_rewards,
    own_cards=own_cards,
    ladder=_ladder,
    solver=SOLVER,
    adviser=ADVISER,
    rulings=_rulings,
    words=WORDS,
    headline=("points_per_turn", "blank_turn_rate", "redraw_rate", "margin"),
    frequencies=("tosses", "fills", "redraw_rate", "vengeance_played", "vengeance_landed"),
    starter={"goal": [5000, 7500, 10000]},
)
