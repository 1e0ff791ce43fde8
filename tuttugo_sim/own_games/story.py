"""An own game in words. Plain Python makes the lines at once, and a kernel logs their pieces for `tell` to join."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..base.text import one_line
from ..engine.definition.descriptor import Standing
from ..engine.kernel.narrating import Story
from ..jit.steps import Watcher
from ..measure.wording import counted, winners_text

# The kinds of event. The first two add a piece, JOIN and FILL each make one piece of the last few, and LINE says one.
TEXT, NUMBER, JOIN, FILL, LINE, END = range(6)
SCORE = 6  # a seat and its score as a turn ends, from the first seat on


def filled(text: str, values: Iterable[str]) -> str:
    """The text with a value in the place of each {}, for as long as there are both."""
    start, *rest = text.split("{}")
    values = iter(values)
    return start + "".join(next(values, "{}") + piece for piece in rest)


def check_blanks(text: object, values: Sequence[object]) -> None:
    """Refuses a text that has not a {} for each value."""
    if not isinstance(text, str):
        raise TypeError('say() needs a text first, as in say("Rolls {}", face)')
    if text.count("{}") != len(values):
        raise TypeError(
            f"say() is given {counted(len(values), 'value')}, but its text has {text.count('{}')} times {{}}"
        )


def last_line(winners: int, turns: int) -> str:
    """Who has won, and when."""
    return f"{winners_text(winners)} after {counted(turns, 'turn')}."


class OwnNarrator(Watcher):
    """Watches no step, since an own game logs its own lines when this is among a kernel's watchers."""

    def __init__(self, texts: Callable[[], Sequence[str]]) -> None:
        super().__init__()
        self._texts = texts

    def tell(self, game: Any, log: Iterable[list[int]], house_rules: Sequence[Any]) -> Story:
        """The story of a log."""
        story, texts = Story(), self._texts()
        pieces: list[str] = []
        for kind, first, second, *_ in log:
            if kind in (TEXT, NUMBER):
                pieces.append(texts[first] if kind == TEXT else str(first))
            elif kind in (JOIN, FILL):
                pieces, taken = pieces[:-first], pieces[-first:]
                pieces.append("".join(taken) if kind == JOIN else filled(taken[0], taken[1:]))
            elif kind == SCORE:
                if first == 0:
                    story.standings.append(Standing([], 0))
                story.standings[-1].scores.append(second)
            else:
                story.say(one_line(pieces.pop()) if kind == LINE else last_line(first, second))
        return story
