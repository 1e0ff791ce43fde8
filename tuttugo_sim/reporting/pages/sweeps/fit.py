"""Which settings fit the targets?"""

from ....experiment.goals.targets import CLOSE, MET, total_shortfall
from ....experiment.sweep.keys import VARIANT
from ....measure.wording import listed
from ....store.records import RunRecord, Study
from ...findings.caveats import caveat
from ...findings.subjects import aimed_at
from ...findings.sweep_grid import SweepGrid
from ...findings.targets import goal_clause, unmet
from ...phrases.grammar import sentences
from ...phrases.keys import setting_phrase
from ...phrases.quantities import StudyQuantity
from ...tables.exhibits import exhibit, of_sweep, targets_note
from ...tables.text_table import TextTable
from ..choices import Choice, base_phrase, cases_phrase, reached, recommended, why_not
from ..page import Page
from ..recommending import case_by_case, lack, nothing_found, one_choice, what_to_use


def _having(study: Study, verdict: str) -> list[RunRecord]:
    return [run for run in study.runs if study.verdict(run) == verdict]


def _along_one_key(grid: SweepGrid, choice: Choice, page: Page) -> None:
    """Makes a page say how far along the key the targets hold."""
    study, (key,) = grid.study, grid.keys
    met, close, aims = _having(study, MET), _having(study, CLOSE), aimed_at(study)
    page.exhibit = of_sweep(grid, aims + grid.subjects)
    page.caveat = caveat(study, study.runs, aims)
    if grid.is_numeric(key) and len(study.targets) == 1 and aims[0] in grid.subjects:
        page.figure = aims[0].plot_name
    if not (met and choice.is_met):
        return

    misses = close or [run for run in study.runs if study.verdict(run) != MET]
    extent = ""
    if misses:
        extent = "at least " if close or choice.run in study.extra_runs else "only "  # the grid may lack the base
    if key not in grid.circumstances:
        verb = "keep" if choice.keeps_base else "the smallest change is to"
        second = f"{verb} {choice.phrase}, where {choice.outcome}"
    else:  # nobody chooses it, so there is no advice and no price
        page.against = page.price = ""
        run = min(misses, key=lambda run: total_shortfall(study.targets, run.figures), default=choice.run)
        second = f"with {setting_phrase(study, run.setting)} {why_not(study, run) if misses else choice.outcome}"
    page.verdict = sentences([f"{goal_clause(study)} {extent}{grid.settings_phrase(met)}", second])


def _by_variant(grid: SweepGrid, choices: list[Choice]) -> TextTable:
    study, lines = grid.study, grid.lines_along(VARIANT)
    fits, falls_short = ["meets every target"], ["falls short on"]
    for runs in zip(*lines, strict=True):
        met = [run.setting.items() for run in runs if study.verdict(run) == MET]
        cases = [each for each in choices if any(each.given.items() <= setting for setting in met)]
        fits.append(cases_phrase(cases, choices) if cases else "never")
        missed = {target for run in runs for target in unmet(study, run)}
        nouns = (StudyQuantity.of(study, target.quantity).noun for target in study.targets if target in missed)
        falls_short.append(listed(nouns, 5))
    names = ["variant", *grid.labels(VARIANT, lines[0])]
    marked = [place for place, name in enumerate(grid.axes[VARIANT]) if name == choices[0].chosen[VARIANT]]
    return exhibit("Where each variant fits", [names, fits, falls_short], targets_note(study), 3, marked)


def _for_each_case(grid: SweepGrid, choices: list[Choice]) -> Page:
    study, first = grid.study, choices[0]
    keys = [key for key in grid.keys if key not in first.given]
    usual, goal = base_phrase(study, keys), goal_clause(study)
    met = [each for each in choices if each.is_met]
    kept = [each for each in met if each.keeps_base]
    is_one_for_all = met == choices and all(each.chosen == first.chosen for each in met)
    if not met:
        verdict = nothing_found(study, min(choices, key=lambda each: each.shortfall))
    elif kept == choices or is_one_for_all:
        figures = f", and {reached(study, met)}" if len(study.targets) > 2 else ""
        verdict = [first.advice, f"then {goal} {cases_phrase(met, met)}{figures}"]
    else:
        changed = [each for each in met if not each.keeps_base]
        advice = "; ".join(filter(None, [what_to_use(study, changed) if changed else "", lack(study, choices)]))
        verdict = [advice, f"then {goal}"]
        if kept:
            is_open = any(each.base and study.verdict(each.base) == CLOSE for each in choices)
            extent = "at least" if is_open else "only"
            verdict = [f"with {usual}, {goal} {extent} {cases_phrase(kept, choices)}", advice]
    found = case_by_case(study, choices, verdict)
    if keys == [VARIANT] and is_one_for_all:
        found.exhibit = _by_variant(grid, choices)
    return found


def page(grid: SweepGrid) -> Page:
    """The page of a sweep that has targets."""
    study = grid.study
    first, *_ = choices = recommended(study)
    found = _for_each_case(grid, choices) if first.given else one_choice(study, first)
    met, close = len(_having(study, MET)), _having(study, CLOSE)
    if close:
        luck = "Among many settings some are lucky, so a verdict needs more room than one interval gives."
        found.more.insert(0, f"It is too close to call {grid.settings_phrase(close)}. {luck}")
    if len(grid.keys) == 1 and not first.given:
        _along_one_key(grid, first, found)
    elif met and len(grid.keys) > 1:
        found.more.insert(0, f"Every target is met with {met:,} of the {len(study.runs):,} settings tried.")
    return found
