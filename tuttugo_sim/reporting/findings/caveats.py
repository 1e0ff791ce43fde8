"""The one thing that could most change an answer."""

from collections.abc import Collection, Sequence

from ...experiment.goals.choosing import circumstances_in
from ...experiment.goals.targets import MOST_UNFINISHED
from ...measure.metrics import ON_TIME, SHARE
from ...measure.wording import counted, listed, rounded
from ...store.records import RunRecord, Study
from ..phrases.grammar import quoted
from ..phrases.keys import setting_phrase, value_phrase, where_phrase
from ..phrases.policies import by_seat, lineup_name, policy_name
from ..phrases.quantities import StudyQuantity
from .base_rules import base_name, is_assumed
from .subjects import varied_seat

_FEW_GAMES = 1000


def _unfinished(study: Study, runs: Sequence[RunRecord]) -> str:
    worst = max(runs, key=lambda run: run.unfinished)
    share = worst.unfinished
    if share <= MOST_UNFINISHED:
        return ""
    where = where_phrase(study, worst.setting) if study.is_swept else ""
    bases = [each.base for each in study.recommendations if each.base is not None and not each.keeps_base]
    if any(worst is study.all_runs[base] for base in bases):
        circumstances = circumstances_in(worst.setting)
        where = f"{where_phrase(study, circumstances)} with {base_name(study)}"
    most = "up to " if len(runs) > 1 and not where else ""
    cut_off = value_phrase(study, "max_length", worst.rules["max_length"])
    text = f"{most}{rounded(share, SHARE, 2)} of games{where} never finished, under {cut_off}"
    if all(run.unfinished == 1 for run in runs):
        return f"{text}. Allow longer games to see any figures."
    return f"{text}. Averages leave those out, so real games would run longer."


def _warned(study: Study) -> str:
    """The first sentence of the first warning. The advice that follows it names keys."""
    for note in study.main.notes:
        if note.is_warning:
            return note.text.partition(". ")[0].removesuffix(".").replace("_", " ") + "."
    return ""


def _without_value(runs: Sequence[RunRecord], shown: Collection[StudyQuantity]) -> str:
    incomplete = {name for run in runs for note in run.notes for name in note.incomplete_metrics}
    names = [quoted(each.name) for each in shown if each.name in incomplete]
    return f"the average of {listed(names)} leaves out the games that have no value for it." if names else ""


def _few_games(runs: Sequence[RunRecord]) -> str:
    most = max(run.games or _FEW_GAMES for run in runs)
    if most >= _FEW_GAMES:
        return ""
    return f"this rests on only {counted(most, 'game')} a run, so luck weighs heavily. Play more."


def _pace(study: Study, shown: Collection[StudyQuantity]) -> str:
    if not any(each.unit == "minutes" or each.name == ON_TIME for each in shown):
        return ""
    rules = study.rules_of(study.main)
    fixed = {
        key: seconds for key, seconds in rules.paces().items() if not (key in study.columns or rules.why_idle(key))
    }
    paces = setting_phrase(study, fixed)
    return paces and f"the minutes assume {paces}. Time a few real games before you print them."


def _play(study: Study) -> str:
    if study.entrants:
        return "each way of playing is followed without fail, and does not adapt to its rivals as a person would."
    if study.main.is_exact and study.main.notes:  # a solver names its assumptions, the weightiest first
        text = study.main.notes[0].text
        return text[:1].lower() + text[1:]
    lineups = {tuple(run.specs) for run in study.runs if run.players == study.main.players}
    how = "the ways of playing that were tried" if len(lineups) > 1 else lineup_name(study, study.main.lineup)
    seat = varied_seat(study)
    if seat:
        rivals = by_seat(study.main)
        del rivals[seat - 1]
        how = f"games against {listed(sorted({policy_name(study, policy) for policy in rivals}))}"
    return f"the figures are for {how}. They will differ for people who play otherwise."


def caveat(study: Study, runs: Sequence[RunRecord], shown: Collection[StudyQuantity]) -> str:
    """The first doubt that applies to a page that shows these runs, and whose verdict rests on these figures."""
    is_varied = any(is_assumed(study, key) for key in study.columns)
    assumed = "" if is_varied else study.game.words.assumption(study.rules_of(study.main))
    doubt = _unfinished(study, runs) or _without_value(runs, shown) or _few_games(runs) or _warned(study)
    return doubt or _pace(study, shown) or assumed or _play(study)
