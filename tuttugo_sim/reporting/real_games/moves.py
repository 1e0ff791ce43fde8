"""The moves in a position, in words and tables."""

import math

from ...analysis.advise import Advised, significant
from ...engine.definition.adviser import Appraisal, Move
from ...measure.metrics import SHARE
from ...measure.wording import capital, listed, rounded, typed
from ..tables.text_table import TextTable

_RAREST = 6  # a chance of under one in so many tens is as good as none


def _in_100(share: float, thing: str) -> str:
    """Whole numbers, out of as many games as it takes: 31 games in 100, or 4 in 1,000."""
    if (rarer := min(share, 1 - share)) < 10**-_RAREST:
        return f"{'all but ' if rarer > 1e-12 else ''}{'every' if share > 0.5 else 'no'} {thing}"
    among = 10 ** max(2, math.ceil(-math.log10(rarer)))
    count = round(share * among)
    return f"{count:,} {thing}{'' if count == 1 else 's'} in {among:,}"


def _outlook(found: Appraisal) -> str:
    value = found.moves[0].value
    if found.unit != SHARE:
        return f"the turn is then worth {value:z,.0f} {found.unit}{'' if value.is_integer() else ' on average'}"
    wins = "that seat then wins" if found.seat else "you then win"
    return _with_condition(f"{wins} {_in_100(value, 'game')}", found)


def _with_condition(chance: str, found: Appraisal) -> str:
    return f"{chance} {found.condition}".rstrip()


def _loss(found: Appraisal, move: Move) -> float:
    return significant(found.moves[0].value) - significant(move.value)


def _cost(loss: float, unit: str) -> str:
    if unit != SHARE:
        return rounded(loss, unit, 2)
    return _in_100(loss, "win") if loss >= 10**-_RAREST else "next to nothing"


def findings(advised: Advised) -> list[str]:
    found = advised.appraisal
    best = listed((move.words for move in found.moves if not _loss(found, move)), 3, "or")
    worse = [move for move in found.moves if _loss(found, move)]
    if len(found.moves) == 1:
        order = f"Seat {found.seat} must {best}" if found.seat else f"You must {best}"
        return [f"{found.why_forced} {order}: {_outlook(found)}."]
    if not worse:
        return [
            f"It makes no difference. {f'Seat {found.seat}' if found.seat else 'You'} may {best}: {_outlook(found)}."
        ]
    order = f"Seat {found.seat} should {best}" if found.seat else capital(best)
    cost = _cost(_loss(found, worse[0]), found.unit)
    return [f"{order}: {_outlook(found)}.", f"The next best, to {worse[0].words}, costs {cost}."]


def _moves(found: Appraisal) -> TextTable:
    is_chance = found.unit == SHARE
    form = "z.2%" if is_chance else "z,.1f"
    rows = [
        [move.words, f"{move.value:{form}}", f"{loss:{form}}" if (loss := _loss(found, move)) else ""]
        for move in found.moves
    ]
    header = ["move", _with_condition("chance to win", found) if is_chance else f"mean {found.unit}", "cost"]
    return TextTable(f"Seat {found.seat}'s moves" if found.seat else "Your moves", header, rows, (), 1)


def tables(advised: Advised) -> list[TextTable]:
    found = advised.appraisal
    seats = [[str(seat), f"{chance:.2%}"] for seat, chance in enumerate(found.chances, 1)]
    header = ["seat", _with_condition("chance to win", found)]
    chances = [TextTable("The seats, as they stand", header, seats, (), 1)] if seats else []
    facts = [
        [name, typed(fact.value).replace('"', ""), "assumed" if fact.assumed else "given", fact.meaning]
        for name, fact in advised.position.items()
    ]
    position = TextTable(
        "The position", ["key", "value", "source", "meaning"], facts, ("Change one with --at KEY=VALUE.",), 4
    )
    return [_moves(found), *chances, position]
