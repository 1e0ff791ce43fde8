"""What a sweep shows beyond its first page."""

from collections.abc import Collection

from ....experiment.goals.targets import Focus
from ....measure.metrics import ON_TIME
from ....measure.wording import counted
from ....store.records import RunRecord
from ...findings.effects import effect_of, effect_sentence
from ...findings.sweep_grid import SweepGrid
from ...phrases.amounts import estimate_of, metric_words, undefined_phrase
from ...phrases.grammar import sentence
from ...phrases.keys import PLAYERS, where_phrase
from ..page import Finding

_MOST_EFFECTS = 12
Topic = tuple[str, Focus]


def figure_name(focus: Focus) -> str:
    return focus.key.replace(".", "_")


def keys_for(grid: SweepGrid, focus: Focus) -> list[str]:
    """By construction, a seat's wins fall as the table grows, and the clock changes no game."""
    name, is_timed = focus.metric.name, focus.metric.unit == "minutes" or focus.metric.own

    def can_be_news(key: str) -> bool:
        if key.startswith(("pace.", "box_minutes")):
            return name == ON_TIME or (is_timed and key.startswith("pace."))
        return (key, name) != (PLAYERS, "win_rate")

    return list(filter(can_be_news, grid.keys))


def _undefined(grid: SweepGrid, focus: Focus) -> list[Finding]:
    study, by_reason = grid.study, dict[str, list[RunRecord]]()
    for run in study.runs:
        if estimate_of(run, focus).value is None and not study.game.words.rules_out(run.rules, focus.metric.name):
            by_reason.setdefault(undefined_phrase(run, focus), []).append(run)
    return [
        Finding(sentence(f"the figure for {metric_words(study, focus).noun} is {why},{where}{more}"))
        for why, runs in by_reason.items()
        for where in [where_phrase(study, grid.apart_from(runs[0]))]
        for more in [f" and in {counted(len(runs) - 1, 'other setting')}" if runs[1:] else ""]
    ]


def further(grid: SweepGrid, told: Collection[Topic] = ()) -> list[Finding]:
    """What each key does to each figure, but for what the first page has `told`."""
    shown = grid.focuses
    topics = [(key, focus) for focus in shown for key in keys_for(grid, focus)][:_MOST_EFFECTS]
    effects = {topic: effect_of(grid, *topic) for topic in topics if topic not in told}
    found = [
        Finding(
            effect_sentence(grid, *topic, effect),
            figure_name(topic[1]) if len(grid.keys) == 1 or (effect.is_real and len(grid.keys) == 2) else "",
        )
        for topic, effect in effects.items()
        if effect
    ]
    return found + [each for focus in shown for each in _undefined(grid, focus)]
