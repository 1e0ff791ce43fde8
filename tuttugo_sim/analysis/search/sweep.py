"""What a sweep with targets recommends. Its grid is played already, so only the base rules may need games."""

from collections import defaultdict

from ...experiment.choosing import Option, case_keys, choose, is_circumstance
from ...experiment.plan import Plan
from ...experiment.sweep.keys import VARIANT
from ...experiment.targets import overall, shared_stretch, total_shortfall
from ...play.work import Dispatcher
from ...store.records import Answer, Recommendation
from ..extra_runs import add_extra_runs
from .points import Points, changes_rules, unplayable_bases


def recommend(plan: Plan, answer: Answer, dispatcher: Dispatcher) -> None:
    """Adds to a sweep's answer a recommendation for each combination of the circumstances that it varies."""
    targets = plan.experiment.targets
    varied = [key for key in plan.setting(0) if len(plan.cells(key)) > 1]
    circumstances = [key for key in varied if is_circumstance(key)]
    if VARIANT in varied and not any(map(changes_rules, plan.experiment.variants.values())):
        circumstances.append(VARIANT)
    points = Points(plan, case_keys(varied, circumstances))

    run_of = {number: number for number in range(plan.size)}
    if len(circumstances) < len(varied):  # or else no rule is in question
        unplayable = unplayable_bases(points, dispatcher)
        bases = [number for number in points.outside_the_grid if number not in unplayable]
        places = add_extra_runs(answer, list(map(points.point, bases)), dispatcher, targets)
        run_of.update(zip(bases, places, strict=True))

    runs = answer.all_runs
    stretch = shared_stretch(len(runs))
    distance = points.distances_in_case()
    cases: dict[str, dict[str, Option]] = {repr(points.case_of(number)): {} for number in range(plan.size)}
    base_runs = defaultdict[int, int | None](lambda: None)
    for number in sorted(run_of, key=lambda number: (distance[number], points.base_of(number) != number)):
        figures = list(runs[run_of[number]].figures)
        option = Option(run_of[number], overall(targets, figures, stretch), total_shortfall(targets, figures))
        cases[repr(points.case_of(number))][points.name_of(number)] = option
        base = points.base_of(number)
        if base is not None:
            base_runs[option.number] = run_of.get(base)
    for option in choose(list(cases.values())):
        case = {key: runs[option.number].setting[key] for key in points.given}
        answer.recommendations.append(Recommendation(case, option.number, base_runs[option.number], option.is_met))
