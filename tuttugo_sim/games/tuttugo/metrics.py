"""Tuttugo's metrics and curves, from the columns that the recorder fills in."""

from collections import Counter
from fractions import Fraction

from ...measure import statistics
from ...measure.drama import drama_metrics
from ...measure.metrics import (
    SHARE,
    Clock,
    Metric,
    common_metrics,
    lead_metrics,
    mean_metric,
    mean_of,
    rate_of,
    share_of,
    time_metrics,
)
from ...measure.statistics import Estimate
from ...measure.tables import FigureTable, Series
from ...measure.tally import Tally
from ...measure.wording import rounded
from .rules import TuttugoRules

CURVE_STEPS = 200  # the heads-up rounds that a curve covers
SHARE_BANDS = 5  # of the richer finalist's share of DD, above one half. Band 0 is a level start

CLOCK = Clock("length", lambda rules: rules.pace.round, lambda rules: rules.pace.round)


def _first_broke_round(rules: TuttugoRules, tally: Tally, seat: int | None) -> Estimate:
    """The mean wait, without the games that a house rule ended before anyone was broke."""
    sums = tally.sums.copy()
    sums["someone_broke"] = tally.finished - sum(tally.bins.get("nobody_broke", {}).values())
    return mean_of("first_broke_round", "someone_broke")(rules, Tally(sums), seat)


def _dd_needed(rules: TuttugoRules, tally: Tally, seat: int | None) -> Estimate:
    """The DD dealt out, and what house rules take from the box in all but the greediest game in 1,000."""
    from_box = tally.bins.get("from_box", Counter[int]())
    if not any(from_box):
        return statistics.exact(rules.total_dd)
    return statistics.quantile({rules.total_dd + dd: games for dd, games in from_box.items()}, Fraction(999, 10))


METRICS = (
    *common_metrics("rounds"),
    *time_metrics(CLOCK),
    *lead_metrics("most DD", "Share of heads-up games whose winner began heads-up with fewer DD.", "heads_up"),
    Metric("heads_up_rate", "heads-up rate", SHARE, "Share of games that reach heads-up.", share_of("heads_up")),
    mean_metric(
        "heads_up_rounds", "length of the final duel", "rounds", "Heads-up rounds per game, 0 for games without any."
    ),
    mean_metric("peak_ante", "highest ante called", "DD", "The highest ante called in a heads-up game.", "heads_up"),
    mean_metric(
        "peak_ante_paid", "highest ante paid", "DD", "The highest ante really paid in a heads-up game.", "heads_up"
    ),
    Metric(
        "ante_capped_share",
        "share of antes not paid in full",
        SHARE,
        "Heads-up rounds in which a short stack held the payment below the ante, over all heads-up rounds.",
        rate_of("ante_capped", "heads_up_rounds"),
    ),
    mean_metric("largest_pot", "largest pot", "DD", "A game's largest pot, after a round's payments."),
    Metric(
        "first_broke_round",
        "wait until someone is broke",
        "rounds",
        "The first round that ends with someone broke.",
        _first_broke_round,
    ),
    mean_metric(
        "rounds_broke", "time spent broke", "rounds", "Table rounds that the seat begins broke.", per_seat=True
    ),
    mean_metric(
        "rounds_out", "time spent out", "rounds", "Rounds that the seat watches after elimination.", per_seat=True
    ),
    mean_metric("steals", "number of steals", "per game", "Ts rolled by broke rollers."),
    mean_metric("rescues", "number of rescues", "per game", "Rescue rolls that came up T."),
    mean_metric("reversals", "number of reversals", "per game", "Rounds that change the direction."),
    Metric(
        "revived_winner_rate",
        "share of winners who had been broke",
        SHARE,
        "Share of games whose winner had begun a table round broke.",
        share_of("revived_winner"),
    ),
    Metric(
        "dd_needed",
        "number of DD needed",
        "DD",
        "The DD that suffice in 999 games of 1,000, counting those that a house rule takes from the box.",
        _dd_needed,
        smooth=False,
        yields_its_name=True,
    ),
    *drama_metrics(CLOCK),
)


def tables(rules: TuttugoRules, tally: Tally) -> list[FigureTable]:
    """The tables of a run: how the ante climbs, and what a lead is worth in heads-up."""
    found = []
    if tally.bins["running"]:
        found.append(_escalation(rules, tally))
    if any(tally.bins["entered"]):
        found.append(_worth_of_a_lead(tally))
    return found


def ante_table(
    rules: TuttugoRules,
    running: list[Estimate],
    paid: list[Estimate],
    pot: list[Estimate],
    called: list[Estimate] | None = None,
) -> FigureTable:
    """The table by heads-up round. `called` is for house rules, under which the antes are measured and not known."""
    antes = rules.antes(len(running))
    last = sum((share.value or 0) > 0.1 for share in running)
    if last >= CURVE_STEPS:
        title = f"Over one heads-up in ten is still running in round {last}"
    else:
        title = f"Nine heads-ups in ten are over by round {last}"
        if not called:
            title += f", when the ante is {antes[last - 1]} DD"
    return FigureTable(
        "ante_escalation",
        title,
        f"By heads-up round, up to round {CURVE_STEPS}, over the games that reach heads-up, finished or not.",
        "heads-up round",
        list(range(1, len(running) + 1)),
        [
            Series("running", "games still running", SHARE, running),
            Series("ante", "ante called", "DD", called or [statistics.exact(ante) for ante in antes]),
            Series("paid", "mean paid", "DD", paid),
            Series("pot", "mean pot", "DD", pot),
        ],
    )


def _escalation(rules: TuttugoRules, tally: Tally) -> FigureTable:
    bins = tally.bins
    games = [bins["running"][step] for step in range(len(bins["running"]))]

    def mean(curve: str, step: int) -> Estimate:
        if bins["too_large"][step]:
            return Estimate()
        return statistics.mean(bins[curve][step], bins[f"{curve}_squares"][step], games[step]).within(0)

    def means(curve: str) -> list[Estimate]:
        return [mean(curve, step) for step in range(len(games))]

    running = [statistics.wilson(count, games[0]) for count in games]
    called = means("called") if bins["housed"] else None
    return ante_table(rules, running, means("paid"), means("pot"), called)


def _worth_of_a_lead(tally: Tally) -> FigureTable:
    entered = tally.bins["entered"]
    won = tally.bins["richer_won"]
    bands = [band for band in sorted(entered) if band]
    width = 50 // SHARE_BANDS
    overall = sum(won.values()) / sum(entered[band] for band in bands)
    return FigureTable(
        "heads_up_share",
        f"Where one finalist is richer, they win {rounded(overall, SHARE, 2)} of heads-ups",
        "The richer finalist's win rate by their share of the DD in hand as heads-up begins, if not level.",
        "share of DD held",
        [f"{50 + (band - 1) * width} to {50 + band * width}%" for band in bands],
        [Series("win_rate", "win rate", SHARE, [statistics.wilson(won[band], entered[band]) for band in bands])],
    )
