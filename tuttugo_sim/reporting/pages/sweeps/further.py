"""What a sweep shows beyond its first page."""

from collections import defaultdict
from collections.abc import Collection

from ....experiment.goals.targets import Focus
from ....measure.metrics import ON_TIME
from ....measure.wording import counted
from ...findings.effects import effect_of, effect_sentence
from ...findings.sweep_grid import SweepGrid
from ...phrases.amounts import estimate_of, is_ruled_out, metric_words, undefined_phrase
from ...phrases.grammar import sentence
from ...phrases.keys import PLAYERS

_MOST_EFFECTS = 12
Topic = tuple[str, Focus]


def figure_name(focus: Focus) -> str:
    """The name of the plot of a figure."""
    return focus.key.replace(".", "_")


def keys_for(grid: SweepGrid, focus: Focus) -> list[str]:
    """The keys whose effect on a figure can be news.

    By construction, a seat's wins fall as the table grows, and the clock changes no game.
    """
    name, is_timed = focus.metric.name, focus.metric.unit == "minutes" or focus.metric.own

    def can_be_news(key: str) -> bool:
        if key.startswith(("pace.", "box_minutes")):
            return name == ON_TIME or (is_timed and key.startswith("pace."))
        return (key, name) != (PLAYERS, "win_rate")

    return list(filter(can_be_news, grid.keys))


def _undefined(grid: SweepGrid, focus: Focus) -> list[str]:
    study = grid.study
    by_reason = defaultdict(list)
    for run in study.runs:
        if estimate_of(run, focus).value is None and not is_ruled_out(study, focus, run):
            by_reason[undefined_phrase(run, focus)].append(run)
    found = []
    for why, (first, *others) in by_reason.items():
        more = f" and in {counted(len(others), 'other setting')}" if others else ""
        found.append(sentence(f"the figure for {metric_words(study, focus).noun} is {why},{grid.where(first)}{more}"))
    return found


def further(grid: SweepGrid, told: Collection[Topic] = ()) -> dict[str, str]:
    """What each key does to each figure, but for what the first page has `told`, with the name of any plot of it."""
    topics = [(key, focus) for focus in grid.focuses for key in keys_for(grid, focus)]
    found = {}
    for key, focus in topics[:_MOST_EFFECTS]:
        effect = effect_of(grid, key, focus)
        if effect and (key, focus) not in told:
            is_drawn = len(grid.keys) <= (2 if effect.is_real else 1)
            found[effect_sentence(grid, key, focus)] = figure_name(focus) if is_drawn else ""
    return found | {text: "" for focus in grid.focuses for text in _undefined(grid, focus)}
