"""Plain sentences about one run."""

from ..analysis.differences import LEAST_SHARE, RISK, independent
from ..experiment.targets import MOST_UNFINISHED
from ..measure.metrics import ON_TIME, SHARE
from ..measure.wording import POINTS_OF_SHARE, estimate_text, interval_text, listed, rounded, two_digits
from ..store.records import RunRecord, Study


def fairness(run: RunRecord) -> str:
    rates = [run.figures.get("win_rate", seat + 1) for seat in range(run.players)]
    shares, gap = [rate.value or 0 for rate in rates], run.figures.get("seat_gap")
    if not any(shares):
        return "No game finished, so no seat won."
    if not gap.high:
        return "Every seat has exactly the same chance to win."
    if not gap.low and (exact_gap := run.exact.get("seat_gap").value) and exact_gap >= LEAST_SHARE:
        apart = two_digits(exact_gap, POINTS_OF_SHARE)
        return (
            f"These games are too few to show it, but the best and the worst seat are {apart} apart (solved exactly)."
        )
    if not gap.low and gap.high >= 1 / run.players:  # a whole fair share could be hidden
        return "There are too few games to tell whether any seat has an edge."
    if not gap.low:
        apart = f"{interval_text(gap, POINTS_OF_SHARE)} {POINTS_OF_SHARE}"
        return f"No seat shows an edge: the best and the worst are {apart} apart."
    best, worst, fair = shares.index(max(shares)), shares.index(min(shares)), sum(shares) / run.players
    edge = two_digits(100 * (shares[best] - fair), "points")
    is_last = all(independent(rates[worst], rate).chance < RISK for seat, rate in enumerate(rates) if seat != worst)
    rest = f" Seat {worst + 1} wins {'least, ' if is_last else ''}{estimate_text(rates[worst], SHARE)}."
    return (
        f"Seat {best + 1} wins {estimate_text(rates[best], SHARE)} of {run.players}-player games, {edge} "
        f"above a fair share.{rest if run.players > 2 else ''}"
    )


def a_game(run: RunRecord) -> str:
    """Whose length is told."""
    return "A game that is not cut off" if (run.figures.get("unfinished").value or 0) > MOST_UNFINISHED else "A game"


def _length(study: Study, run: RunRecord) -> str:
    length, minutes, long = (run.figures.get(name) for name in ("length", "minutes", "length_p90"))
    unit = study.game.length_unit
    clock = f", or {estimate_text(minutes, 'minutes')} at the assumed pace" if minutes.value is not None else ""
    tail = f" Nine in ten are over within {estimate_text(long, unit)}." if long.value is not None else ""
    return f"{a_game(run)} takes {estimate_text(length, unit)} on average{clock}.{tail}"


def _on_time(run: RunRecord) -> str:
    low, high = (rounded(end, digits=10) for end in run.rules["box_minutes"])
    return f"{estimate_text(run.figures.get(ON_TIME), SHARE)} of games take the {low} to {high} minutes on the box."


def _drama(run: RunRecord) -> str:
    changes, comebacks = run.figures.get("lead_changes"), run.figures.get("comeback_rate")
    rate = f", and the comeback rate is {estimate_text(comebacks, SHARE)}" if comebacks.value is not None else ""
    return f"The lead changes {estimate_text(changes, 'times')} a game{rate}."


def _own(study: Study, run: RunRecord, name: str) -> str:
    unit = study.game.metric(name).unit
    return f"{name} is {estimate_text(run.figures.get(name), unit)}{'' if unit == SHARE else ' on average'}."


def run_findings(study: Study, run: RunRecord) -> list[str]:
    def has(metric: str) -> bool:
        return run.figures.get(metric).value is not None

    found = [fairness(run)] if has("seat_gap") else []
    if (unfinished := run.figures.get("unfinished")).value:
        found.append(f"{estimate_text(unfinished, SHARE)} of games are cut off unfinished.")
    found += [_length(study, run)] if has("length") else []
    found += [_on_time(run)] if has(ON_TIME) else []
    found += [_drama(run)] if has("lead_changes") else []
    return found + [_own(study, run, name) for name in study.own_names if has(name)]


def solver_findings(study: Study) -> list[str]:
    """The figures that `run_findings` has no sentence for, where they are the point."""
    run = study.main
    if run.figures.get("length").value is not None:
        return []
    figures = [each for each in run.figures if each.metric not in ("win_rate", "seat_gap", "unfinished", "length")]
    return [
        f"The {metric.label}{f' for seat {figure.seat}' if figure.seat else ''} is "
        f"{estimate_text(figure.estimate, metric.unit)}, under {listed(run.policies)}."
        for figure in figures
        for metric in [study.game.metric(figure.metric)]
    ]
