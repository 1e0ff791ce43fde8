"""All that the rest of the package knows about Tuttugo."""

from collections.abc import Sequence

from ...engine.descriptor import Alternative, Descriptor
from ...plugins.policy import Policy
from .kernel import KERNEL
from .metrics import CLOCK, METRICS, tables
from .narrate import narrate
from .policies import BUILT_IN
from .rules import COLOURS, TuttugoRules
from .solver.adviser import ADVISER
from .solver.exact import SOLVER
from .table import HOUSE
from .view import INTERFACE
from .words import WORDS

_OTHER_DICE = {
    "six faces with two red and one T": (2, 1, 1, 1, 1),
    "five faces with one T": (1, 1, 1, 1, 1),
    "six faces with two blue and one T": (1, 2, 1, 1, 1),
    "eight faces with four T": (1, 1, 1, 1, 4),
    "ten faces with two of each": (2, 2, 2, 2, 2),
    "twelve faces with three red and three T": (3, 2, 2, 2, 3),
    "six faces with two T": (1, 1, 1, 1, 2),
}
_FACE_NAMES = (*COLOURS, "tuttugo")


def _notes(rules: TuttugoRules, seats: Sequence[Policy]) -> list[str]:
    faces = ", ".join(f"{count} {name}" for count, name in zip(rules.die.faces, (*COLOURS, "T"), strict=True))
    return [f"The die ({faces}) and its colour names are assumptions: the printed rules do not list its faces."]


def _other_dice(rules: TuttugoRules) -> list[Alternative]:
    def odds(faces: Sequence[int]) -> tuple[float, ...]:
        return tuple(count / sum(faces) for count in faces)

    distinct = {odds(faces): (label, faces) for label, faces in reversed(_OTHER_DICE.items())}
    distinct.pop(odds(rules.die.faces), None)
    return [
        Alternative(f"die: {label}", {f"die.{name}": n for name, n in zip(_FACE_NAMES, faces, strict=True)}, "die")
        for label, faces in reversed(distinct.values())
    ]


GAME = Descriptor(
    name="tuttugo",
    title="Tuttugo",
    rules=TuttugoRules,
    interface=INTERFACE,
    built_in=BUILT_IN,
    kernel=KERNEL,
    metrics=METRICS,
    narrate=narrate,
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
    frequencies=("heads_up_rate", "ante_capped_share", "reversals", "steals", "rescues", "revived_winner_rate"),
    starter={"starting_dd": [3, 4, 5, 6]},
)
