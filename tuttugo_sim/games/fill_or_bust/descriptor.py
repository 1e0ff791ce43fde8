"""All that the rest of the package knows about Fill or Bust."""

from ...engine.definition.descriptor import Descriptor
from . import notes
from .kernel.assembled import KERNEL
from .metrics import CLOCK, METRICS, own_cards, tables
from .policies import BUILT_IN, ladder
from .rules import FillOrBustRules
from .solver.advise.adviser import ADVISER
from .solver.solve import SOLVER
from .table import HOUSE
from .view import INTERFACE, facts
from .words import WORDS

GAME = Descriptor(
    name="fill-or-bust",
    title="Fill or Bust",
    rules=FillOrBustRules,
    interface=INTERFACE,
    built_in=BUILT_IN,
    kernel=KERNEL,
    metrics=METRICS,
    facts=facts,
    house=HOUSE,
    clock=CLOCK,
    tables=tables,
    notes=notes.assumptions,
    warnings=notes.warnings_before_play,
    warnings_from_play=notes.warnings_from_play,
    own_cards=own_cards,
    ladder=ladder,
    solver=SOLVER,
    adviser=ADVISER,
    rulings=notes.rulings,
    choices_matter=FillOrBustRules.leaves_a_choice,
    why_not="These rules never leave a player a choice, so every policy plays the same games.",
    words=WORDS,
    headline=("points_per_turn", "blank_turn_rate", "redraw_rate", "margin"),
    starter={"goal": [5000, 7500, 10000]},
)
