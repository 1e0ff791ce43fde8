"""What a sweep with targets recommends. Its grid is played already, so only the base rules may need games."""

from ...experiment.goals.choosing import Option, case_keys, choose, is_circumstance
from ...experiment.goals.targets import overall, shared_stretch, total_shortfall
from ...experiment.plan import Plan
from ...experiment.sweep.keys import VARIANT
from ...play.work import Dispatcher
from ...store.records import Answer, Recommendation
from ..extra_runs import extra_run
from .points import Points, changes_rules


def recommend(plan: Plan, answer: Answer, dispatcher: Dispatcher) -> None:
    """Adds to a sweep's answer a recommendation for each combination of the circumstances that it varies."""
    targets = plan.experiment.targets
    varied = [key for key in plan.setting(0) if len(plan.cells(key)) > 1]
    circumstances = [key for key in varied if is_circumstance(key)]
    if VARIANT in varied and not any(map(changes_rules, plan.experiment.variants.values())):
        circumstances.append(VARIANT)
    points = Points(plan, case_keys(varied, circumstances), dispatcher)
    if len(circumstances) < len(varied):  # or else no rule is in question
        for number in points.outside_the_grid:
            answer.extra_runs.append(extra_run(points.point(number), answer, dispatcher, targets))

    runs = answer.all_runs  # numbered as the points are
    stretch = shared_stretch(len(runs))
    distance = points.distances_in_case()
    cases: dict[str, dict[str, Option]] = {repr(points.case_of(number)): {} for number in range(plan.size)}
    for number in sorted(range(len(runs)), key=lambda number: (distance[number], points.base_of(number) != number)):
        figures = list(runs[number].figures)
        option = Option(number, overall(targets, figures, stretch), total_shortfall(targets, figures))
        cases[repr(points.case_of(number))][repr(points.choice_of(number))] = option
    for option in choose(list(cases.values())):
        base = points.base_of(option.number)
        played_base = base if base in range(len(runs)) else None
        answer.recommendations.append(
            Recommendation(points.case_of(option.number), option.number, played_base, option.is_met)
        )
