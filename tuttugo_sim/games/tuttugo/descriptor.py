"""All that the rest of the package knows about Tuttugo."""

from ...engine.definition.descriptor import Alternative, Descriptor, Note
from ...plugins.policy import Lineup
from .kernel.assembled import KERNEL
from .metrics import CLOCK, METRICS, tables
from .policies import BUILT_IN
from .rules import Die, TuttugoRules
from .solver.adviser import ADVISER
from .solver.exact import SOLVER
from .table import HOUSE
from .view import FACTS, INTERFACE
from .words import WORDS

# What the printed game's die might be, for `audit`.
_OTHER_DICE = {
    "six faces with two red and one T": Die(red=2, tuttugo=1),
    "six faces with two blue and one T": Die(blue=2, tuttugo=1),
    "eight faces with four T": Die(tuttugo=4),
    "five faces with one T": Die(tuttugo=1),
    "twelve faces with three red and three T": Die(red=3, blue=2, green=2, yellow=2, tuttugo=3),
    "six faces with two T": Die(),
}


def _notes(rules: TuttugoRules, seats: Lineup) -> list[Note]:
    faces = ", ".join(rules.die.text)
    text = f"The die ({faces}) and its colour names are assumptions: the printed rules do not list its faces."
    return [Note(text, "die")]


def _other_dice(rules: TuttugoRules) -> list[Alternative]:
    """Those dice, but for one that has the same chances as the die in use."""
    alternatives = []
    for label, die in _OTHER_DICE.items():
        if die.chances != rules.die.chances:
            changes = {f"die.{face}": count for face, count in vars(die).items()}
            alternatives.append(Alternative(f"die: {label}", changes, "die"))
    return alternatives


GAME = Descriptor(
    name="tuttugo",
    title="Tuttugo",
    rules=TuttugoRules,
    interface=INTERFACE,
    built_in=BUILT_IN,
    kernel=KERNEL,
    metrics=METRICS,
    facts=lambda rules: FACTS,
    house=HOUSE,
    clock=CLOCK,
    tables=tables,
    notes=_notes,
    alternatives=_other_dice,
    ladder=lambda rules: ["unlikeliest", "random", "likeliest"],
    solver=SOLVER,
    adviser=ADVISER,
    choices_matter=lambda rules: rules.die.picks_matter,
    why_not="Blue, green and yellow have equally many faces, so no pick can change anyone's chances.",
    rulings=lambda rules: (
        "Rescue rolls are not rounds, flip nothing and leave the streak alone.",
        "The first heads-up roller is the first holder after the last table roller, in the current direction.",
        "In heads-up a player whose DD are all in the pot stays in, and nobody steals or is rescued.",
    ),
    words=WORDS,
    headline=("heads_up_rounds", "peak_ante", "peak_ante_paid", "largest_pot"),
    starter={"starting_dd": [3, 4, 5, 6]},
)
