"""The references in a designer's summary, such as {minutes: players=4}, and the settings that they name."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple, Protocol, TypeVar

from ..base import names, values
from ..base.errors import InputError, add_once, concerning, shown
from ..base.rules import Rules
from ..engine.definition.descriptor import Descriptor
from ..measure.wording import listed, typed
from .goals.targets import Quantity, read_quantity
from .sweep.axes import list_named
from .sweep.keys import RuleKey, parse_key

_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")
# All up to a comma that comes before a key, outside brackets and quotes.
_ITEM = re.compile(r"""(?:"[^"]*"|(?<==)\s*'[^']*'|\([^()]*\)|[^,]|,(?![^=,("]+=|\s*$))+""")
_FORM = "Write {metric} or {metric: key=value, key=value}, and {{ or }} for a brace itself."
_SEAT = "seat"
MOST_REFERENCES = 200


class _HasSetting(Protocol):
    @property
    def setting(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=_HasSetting)  # a point, or the run of one


class Reference(NamedTuple):
    """A figure that a summary asks for."""

    text: str  # as it was typed
    quantity: Quantity
    where: dict[str, str]  # the keys and values that name its run, as they were typed


def _reference(game: Descriptor, text: str) -> Reference:
    metric, _, items = map(str.strip, text[1:-1].partition(":"))
    where: dict[str, str] = {}
    for item in _ITEM.findall(items):
        key, _, value = map(str.strip, item.partition("="))
        if not (key and value):
            raise InputError(f"{shown(item.strip())} is not understood. {_FORM}")
        add_once(where, names.find(key, where) or key, value.strip("\"'“”"))
    if names.find(metric, ["win_share"]):  # as a tournament's summary.csv has it
        metric = "win_rate"
    seat = names.find(_SEAT, where)
    if seat:
        metric += f".{where.pop(seat)}"
    return Reference(text, read_quantity(game, metric), where)


def pieces_of(game: Descriptor, summary: str) -> list[str | Reference]:
    """A summary's texts, which may be empty, with a reference or a brace between each two."""
    pieces: list[str | Reference] = []
    for place, piece in enumerate(_BRACES.split(summary)):
        if place % 2 == 0:
            pieces.append(piece)
        elif piece in ("{{", "}}"):
            pieces.append(piece[0])
        elif len(piece) == 1:
            raise InputError(f"summary has a lone {piece}. {_FORM}", "summary")
        else:
            with blaming(piece):
                pieces.append(_reference(game, piece))
    if sum(isinstance(each, Reference) for each in pieces) > MOST_REFERENCES:
        raise InputError(f"summary has too many figures. The limit is {MOST_REFERENCES}.", "summary")
    return pieces


def blaming(text: str) -> AbstractContextManager[None]:
    """Puts a reference's text before any refusal."""
    return concerning(f"summary: {text[:200]}", key="summary")


def rule_value(rules: Rules, key: str) -> Any:
    """The value of a rule that is known only by its text, as in a summary or a stored result."""
    parsed = parse_key(key)
    assert isinstance(parsed, RuleKey)
    return parsed.value_in(rules)


def _is_value(game: Descriptor, key: str, text: str, value: object) -> bool:
    """Whether a text is a way to write this value of the key."""
    with suppress(InputError):
        read = game.rules.find(key)[1].read(key, text)
        return bool(read == (tuple(value) if isinstance(value, list) else value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return values.as_number(text) == value
    return names.plain(text) == names.plain(typed(value))


def column_named(key: str, columns: Sequence[str]) -> str | None:
    """The column that a key spells, if any."""
    return names.find(key, columns) or names.find(list_named(key) or "?", columns)


def named_by(reference: Reference, game: Descriptor, runs: Sequence[R], rules_of: Callable[[R], Rules]) -> list[R]:
    """The runs or points that fit it. A key that is not swept must be a rule, and hold there."""
    columns = list(runs[0].setting)
    # The swept keys come first, so that rules are built for few settings.
    for key, text in sorted(reference.where.items(), key=lambda each: not column_named(each[0], columns)):
        column = column_named(key, columns)
        if column:
            found = [run.setting[column] for run in runs]
        else:
            rule, _ = game.rules.find(key)
            found = [rule_value(rules_of(run), rule) for run in runs]
        by_text = {typed(value): value for value in found}
        fitting = [text]
        if text not in by_text:
            fitting = [each for each, value in by_text.items() if _is_value(game, column or key, text, value)]
        runs = [run for run, value in zip(runs, found, strict=True) if typed(value) in fitting]
        if not runs:
            raise InputError(f"no run has {key} = {text}. It can be {listed(by_text, 12, 'or')}.")
    return list(runs)
