"""Checking that the columns and remarks which give no key can be ignored.

Any that might give the players, a rule or part of the time is asked back. What its cells hold counts for more than
its heading, which may be in any language.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any

from ...base import names
from ...base.errors import InputError, shown
from ...base.limits import MOST_PLAYERS
from ...base.rules import Rules, families_of, keys_of, unchecked
from .columns import OWN_COLUMNS, PLAYERS, Header, time_unit, words_of
from .sheet import Row

# These match words, as `words_of` gives them. A heading that `_HARMLESS` lacks is asked back, not misread.
_HARMLESS = re.compile(
    r"^\d+$|\b(end|game|play(?!er)|playtest|test|session|match|trial|run|id|index|row|date|day|week|month|year|time|hour|"
    r"age|version|rating|rated|fun|enjoyment|stars?|scores?|points?|rank|place|margin|notes?|comments?|difficulty|"
    r"first|start(ing|er)?|last|new|best|win(s|ner|ning)?|won|loser|rounds?|turns?|played|rolled|left|used|setup|length|minute|min)s?\b"
)
_PEOPLE = re.compile(r"\b(player|people|person|participant|who|name|seat|group|size|count|spieler|joueur|jugador)")
_ONE_PERSON = re.compile(r"(player|participant)( name)?|name")
_COUNT = re.compile(r"(\d{1,2})(?:\.0)? ?(?:p|[^\W\d]{3,})?")
_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_SAYS_PLAYERS = re.compile(rf"\b(\d+|{'|'.join(_NUMBERS)}) (?:players?|p)\b|^(?:\w+ of )?players (\d+)$")
_OTHER_UNIT = re.compile(r"h|s|(?i:hrs?|hours?|secs?|seconds)")


def check_unread(header: Header, games: list[Row], remarks: list[str], given: Mapping[str, Any]) -> None:
    """Raises an error for the first column or remark that might change the fit. `given` has the user's own keys."""
    model: type = header.game.rules
    rules = unchecked(model).build(given)
    lacks_players = PLAYERS not in header.rule_keys
    for column in header.unread:
        rows = [row for row in games if row.has_value(column)]
        if not rows:
            continue
        label = header.label(column)
        key = _likely_rule(header, column, rows, rules)
        if key:
            raise InputError(f"does {label} give the rule {key}? If so, head it {key}. If not, delete or rename it.")
        if lacks_players and _might_be_players(header, column, rows, rules, PLAYERS in given):
            raise InputError(
                f"does {label} say how many played? If so, head it {PLAYERS}, with a number in each row. "
                f"If not, delete it, or add a column of {PLAYERS}."
            )
        if _has_a_row_per_player(header, column, rows):
            raise InputError(f"{label} seems to have a row for each player. Give each game one row.")
        if _might_be_time(header, column, rows):
            raise InputError(f"is {label} part of the time? Put the whole time under minutes, and delete it.")
    if lacks_players and PLAYERS not in given:
        for remark in remarks:
            _check_remark(remark, rules.players)


def _might_be_players(header: Header, column: int, rows: list[Row], rules: Rules, is_given: bool) -> bool:
    words = words_of(header.headings[column])
    is_about_people = bool(_PEOPLE.search(words) or names.meant(words, [PLAYERS]))
    # "Players in the game" counts them all, but "first player" and "new players" do not.
    if _HARMLESS.search(words) and not re.search(r"(?<!new )(players|people)|size|count", words):
        return False
    counts = [_count_in(row.text(column), is_about_people) for row in rows]
    if words in ("", "no", "nr", "number") and counts == list(range(counts[0], counts[0] + len(counts))):
        return False  # it numbers the games
    if all(count == rules.players for count in counts):
        return False
    fitting = sum(2 <= count <= MOST_PLAYERS for count in counts)
    if is_about_people:
        return fitting > len(counts) / 2
    events = {metric.name.removesuffix("_rate").removesuffix("s") for metric in header.game.metrics}
    counts_an_event = names.find(words.removesuffix("s"), events)
    return fitting == len(counts) and not is_given and not counts_an_event


def _count_in(text: str, may_be_names: bool) -> int:
    """How many players a cell would stand for, or 0."""
    match = _COUNT.fullmatch(text)
    if match:
        return int(match[1])
    if text.lower() in _NUMBERS:
        return _NUMBERS.index(text.lower()) + 2
    return len(re.split(r"[,;/&+|]| and ", text)) if may_be_names else 0


def _has_a_row_per_player(header: Header, column: int, rows: list[Row]) -> bool:
    """Whether each time is repeated down several rows, with another name in each."""
    if not _ONE_PERSON.fullmatch(words_of(header.headings[column])):
        return False
    for _, same_time in groupby(rows, header.minutes_or_zero):
        if len({row.text(column) for row in same_time}) < 2:
            return False
    return True


def _might_be_time(header: Header, column: int, rows: list[Row]) -> bool:
    """Whether a column has hours or seconds to add to the minutes, or their unit."""
    heading = header.headings[column]
    may_be_unit = column == header.minutes + 1 or "unit" in words_of(heading)
    if may_be_unit and any(_OTHER_UNIT.fullmatch(row.text(column)) for row in rows):
        return True
    unit = time_unit(heading)
    if unit in (0, 1):
        return False
    for row in rows:
        with suppress(ValueError):
            minutes = float(row.text(column).replace(",", ".")) * unit
            is_same_time = abs(minutes - header.minutes_or_zero(row)) < max(1, unit / 10)
            if minutes and not is_same_time:
                return True
    return False


def _rules_like(header: Header, heading: str) -> Iterator[str]:
    """The keys that a heading misspells, or says with more or fewer words."""
    model = header.game.rules
    keys = [key for key in keys_of(model) if key not in (*header.rule_keys, *families_of(model), PLAYERS)]
    words = set(words_of(heading).split())
    guess = names.meant(heading, keys)
    # "steals" counts what happened, and "first" is the start of too many things.
    if guess and names.plain(heading) != f"{names.plain(guess)}s" and words != {words_of(guess).split()[0]}:
        yield guess
    for key in keys:
        key_words = words_of(key).split()
        is_harmless = _HARMLESS.search(" ".join(words - {*key_words, "points", "score", "start", "starting"}))
        if (words >= set(key_words) and not is_harmless) or words == {key_words[-1]} - {"cards"}:
            yield key


def _likely_rule(header: Header, column: int, rows: list[Row], rules: Rules) -> str:
    """A rule that the heading resembles, that every cell could be a value of, and that some cell would change."""
    heading = header.headings[column]
    if _HARMLESS.fullmatch(words_of(heading)):
        return ""
    for key in _rules_like(header, heading):
        with suppress(InputError):
            values = [header.read(key, row.cells[column]) for row in rows]
            if any(value != rules.value(key) for value in values):
                return key
    return ""


def _check_remark(remark: str, players: int) -> None:
    match = _SAYS_PLAYERS.search(words_of(remark))
    if match and _count_in(match[1] or match[2], False) != players:
        raise InputError(
            f"it says {shown(remark)}, but has no column of {PLAYERS}. "
            f"Add one, or give {PLAYERS} with the rules, as in --set {PLAYERS}={players}."
        )


def unread_names(header: Header, games: list[Row]) -> list[str]:
    """The ignored columns, as a note names them."""
    known = [*OWN_COLUMNS, header.game.length_unit, *keys_of(header.game.rules)]
    unused = [name for name in known if name not in header.columns and name not in header.headings.values()]
    found = {}
    for column in header.unread:
        heading = header.headings[column]
        guess = names.meant(heading, unused)
        found[column] = f"{shown(heading)} (did you mean {guess}?)" if guess else shown(heading)
    for column in {column for row in games for column in row.cells} - header.headings.keys():
        found[column] = f"{header.label(column)}, which has no heading"
    return list(dict.fromkeys(found[column] for column in sorted(found)))
