"""The moves in a position, in words and tables."""

import math

from ...analysis.advise import Advised, significant
from ...engine.definition.adviser import Appraisal, Move
from ...measure.metrics import SHARE
from ...measure.wording import capital, counted, listed, rounded, typed
from ..text_table import TextTable

_RAREST = 1e-6  # a smaller chance is as good as none


def _in_100(share: float, thing: str) -> str:
    """Whole numbers, out of as many games as it takes: 31 games in 100, or 4 in 1,000."""
    rarer = min(share, 1 - share)
    if rarer < _RAREST:
        return f"{'all but ' if rarer > 1e-12 else ''}{'every' if share > 0.5 else 'no'} {thing}"
    among = 10 ** max(2, math.ceil(-math.log10(rarer)))
    return f"{counted(round(share * among), thing)} in {among:,}"


def _outlook(found: Appraisal) -> str:
    value = found.moves[0].value
    if found.unit != SHARE:
        return f"the turn is then worth {value:z,.0f} {found.unit}{'' if value.is_integer() else ' on average'}"
    wins = "that seat then wins" if found.seat else "you then win"
    return f"{wins} {_in_100(value, 'game')} {found.condition}".rstrip()


def _loss(found: Appraisal, move: Move) -> float:
    return significant(found.moves[0].value) - significant(move.value)


def _cost(loss: float, unit: str) -> str:
    if unit != SHARE:
        return rounded(loss, unit, 2)
    return _in_100(loss, "win") if loss >= _RAREST else "next to nothing"


def findings(advised: Advised) -> list[str]:
    """The best move, and what the next best costs."""
    found = advised.appraisal
    who = f"Seat {found.seat}" if found.seat else "You"
    best = listed((move.words for move in found.moves if not _loss(found, move)), 3, "or")
    advice = f"{best}: {_outlook(found)}."
    worse = [move for move in found.moves if _loss(found, move)]
    if len(found.moves) == 1:
        return [f"{found.why_forced} {who} must {advice}"]
    if not worse:
        return [f"It makes no difference. {who} may {advice}"]
    order = f"{who} should {advice}" if found.seat else capital(advice)
    return [order, f"The next best, to {worse[0].words}, costs {_cost(_loss(found, worse[0]), found.unit)}."]


def tables(advised: Advised) -> list[TextTable]:
    """The moves, each seat's chances if they are known, and the position."""
    found = advised.appraisal
    chance = f"chance to win {found.condition}".rstrip()
    worth, form = (chance, "z.2%") if found.unit == SHARE else (f"mean {found.unit}", "z,.1f")
    rows = []
    for move in found.moves:
        loss = _loss(found, move)
        rows.append([move.words, format(move.value, form), format(loss, form) if loss else ""])
    made = [TextTable(f"Seat {found.seat}'s moves" if found.seat else "Your moves", ["move", worth, "cost"], rows)]
    if found.chances:
        seats = [[str(seat), f"{share:.2%}"] for seat, share in enumerate(found.chances, 1)]
        made.append(TextTable("The seats, as they stand", ["seat", chance], seats))
    facts = [
        [name, typed(fact.value).replace('"', ""), "assumed" if fact.assumed else "given", fact.meaning]
        for name, fact in advised.position.items()
    ]
    header = ["key", "value", "source", "meaning"]
    return [*made, TextTable("The position", header, facts, ["Change one with --at KEY=VALUE."], labels=4)]
