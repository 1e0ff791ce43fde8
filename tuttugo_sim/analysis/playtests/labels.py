"""What the cells beside a row's minutes say about it: whether it is labelled like a game, or like a total."""

import calendar
import re
from collections import Counter
from dataclasses import dataclass, field

from .columns import WINNER, Header, words_of
from .sheet import Row

LONGEST_FOOTER = 6  # rows of totals and the like under a table

# These match words, as `words_of` gives them.
_WORD = (
    r"(grand |sub ?)?totals?|sum|overall|averages?|avg|mean|median|minimum|maximum|longest|shortest|count|std|stdev|"
    r"per game|all games|summe|(ins)?gesamt|(durch)?schnitt|mittelwert|somme|moyenne|suma|promedio|m[eé]dia|totale|"
    r"totaal|gemiddelde|σ|ø"
)
_SUMMARY_WORD = re.compile(rf"\b({_WORD})\b")
_SUMMARY_LABEL = re.compile(rf"({_WORD})( minutes| time)?")
_NOTES = re.compile(r"note|comment|remark", re.I)
_DAYS = {*map(str.lower, [*calendar.day_name, *calendar.day_abbr]), "tues", "weds", "thur", "thurs", "today"}
_MONTHS = {*map(str.lower, [*calendar.month_name, *calendar.month_abbr]), "sept"}


@dataclass
class Label:
    """The signs that a row is a summary, and those that it is a game."""

    is_plain_summary: bool = False  # it says "Total" and no more
    has_word: bool = False  # it has such a word, where a label would stand
    is_out_of_place: bool = False  # it is words, where games have a date or a number
    mentions_word: bool = False  # it has such a word, though perhaps in a note
    is_unusual: bool = False  # its date or number is missing, or has another form than the games' do
    game_marks: list[int] = field(default_factory=list)  # the columns in which it has what games have

    @property
    def signs(self) -> int:
        """How many of the two strong signs of a summary it shows."""
        return self.has_word + self.is_out_of_place


def label_rows(header: Header, rows: list[Row]) -> dict[int, Label]:
    """The label of each row, by its number."""
    # A label may stand just outside the headings. What is further off is no part of the table.
    beside = {min(header.headings) - 1, max(header.headings) + 1}
    columns = sorted({*header.headings, *beside} - {header.minutes})
    words = {}
    for row in rows:
        words[row.number] = {column: words_of(row.text(column)) for column in columns if row.has_value(column)}

    usual_forms = {}
    for column in columns:
        form = _usual_form([cells[column] for cells in words.values() if column in cells])
        if form and not _NOTES.search(header.headings.get(column, "")):
            usual_forms[column] = form

    labels = {}
    for row in rows:
        labels[row.number] = _label(header, words[row.number], usual_forms)
        if _SUMMARY_LABEL.fullmatch(words_of(row.text(header.minutes))):
            labels[row.number].is_plain_summary = True
    return labels


def _form(words: str) -> str:
    """A letter for each number, day, month and run of other words: "wn" for "game 3", and "nm" for "3 may"."""
    letters = ""
    for word in words.split():
        if word.isdecimal():
            letters += "n"
        elif word in _DAYS:
            letters += "d"
        elif word in _MONTHS:
            letters += "m"
        else:
            letters += "w"
    return re.sub(r"([nw])\1+", r"\1", letters)


def _usual_form(cells: list[str]) -> str:
    """The form of most of a column's cells, if that has a date or a number in it."""
    forms = Counter(_form(words) for words in cells if not _SUMMARY_WORD.search(words))
    for form, count in forms.most_common():
        is_most = count >= max(forms.total() / 2, 2)
        is_all_but_a_footer = count >= max(forms.total() - LONGEST_FOOTER, 3)
        # A month alone may be a name, such as Jan.
        if form not in ("", "w", "m") and (is_most or is_all_but_a_footer):
            return form
    return ""


def _label(header: Header, cells: dict[int, str], usual_forms: dict[int, str]) -> Label:
    label = Label()
    for column, words in cells.items():
        if _form(words) == usual_forms.get(column) or column == header.columns.get(WINNER):
            label.game_marks.append(column)
    first = min(cells, default=header.minutes)
    words = cells.get(first, "")
    in_front = [text for column, text in cells.items() if column < header.minutes]
    label.mentions_word = bool(_SUMMARY_WORD.search(words)) or any(map(_SUMMARY_LABEL.fullmatch, in_front))
    label.is_unusual = any(column < min(first, header.minutes) for column in usual_forms)
    if not in_front:
        return label

    label.is_plain_summary = bool(_SUMMARY_LABEL.fullmatch(words))
    if not _NOTES.search(header.headings.get(first, "")):
        label.has_word = bool(_SUMMARY_WORD.search(words))
    if first in usual_forms:
        label.is_out_of_place = _form(words) == "w" or bool(_SUMMARY_WORD.match(words))
        label.is_unusual |= _form(words) != usual_forms[first]
    return label
