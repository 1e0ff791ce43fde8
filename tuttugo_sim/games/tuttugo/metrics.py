"""Tuttugo's metrics and curves, from the columns that the recorder fills in."""

from ...measure import statistics
from ...measure.metrics import (
    SHARE,
    Clock,
    Metric,
    common_metrics,
    lead_metrics,
    mean_of,
    rate_of,
    share_of,
    time_metrics,
)
from ...measure.statistics import Estimate
from ...measure.tables import Series, Table
from ...measure.tally import Tally
from ...measure.wording import rounded
from .rules import TuttugoRules

CURVE_STEPS = 200
SHARE_BANDS = 5  # above one half; band 0 is a level start

CLOCK = Clock("length", lambda rules: rules.pace.round, lambda rules: rules.pace.round)


def _mean(name: str, label: str, unit: str, definition: str, among: str = "finished") -> Metric:
    return Metric(name, label, unit, definition, mean_of(name, among), per_seat=name.startswith("rounds_"))


def _first_broke_round(rules: TuttugoRules, tally: Tally, seat: int | None) -> Estimate:
    """A house rule can end a game before that. Such games are left out."""
    sums = tally.sums.copy()
    sums["someone_broke"] = tally.finished - sum(tally.bins.get("nobody_broke", {}).values())
    return mean_of("first_broke_round", "someone_broke")(rules, Tally(sums), seat)


METRICS = (
    *common_metrics("rounds"),
    *time_metrics(CLOCK),
    *lead_metrics("most DD", "Share of heads-up games whose winner began heads-up with fewer DD.", "heads_up"),
    Metric("heads_up_rate", "heads-up rate", SHARE, "Share of games that reach heads-up.", share_of("heads_up")),
    _mean("heads_up_rounds", "heads-up length", "rounds", "Heads-up rounds per game, 0 for games without any."),
    _mean("peak_ante", "highest ante called", "DD", "The highest ante called in a heads-up game.", "heads_up"),
    _mean("peak_ante_paid", "highest ante paid", "DD", "The highest ante really paid in a heads-up game.", "heads_up"),
    Metric(
        "ante_capped_share",
        "share of antes not paid in full",
        SHARE,
        "Heads-up rounds in which a short stack held the payment below the ante, over all heads-up rounds.",
        rate_of("ante_capped", "heads_up_rounds"),
    ),
    _mean("largest_pot", "largest pot", "DD", "A game's largest pot, after a round's payments."),
    Metric(
        "first_broke_round",
        "wait until someone is broke",
        "rounds",
        "The first round that ends with someone broke.",
        _first_broke_round,
    ),
    _mean("rounds_broke", "time spent broke", "rounds", "Table rounds that the seat begins broke."),
    _mean("rounds_out", "time spent out", "rounds", "Rounds that the seat watches after elimination."),
    _mean("steals", "number of steals", "per game", "Ts rolled by broke rollers."),
    _mean("rescues", "number of rescues", "per game", "Rescue rolls that came up T."),
    _mean("reversals", "number of reversals", "per game", "Rounds that change the direction."),
    Metric(
        "revived_winner_rate",
        "share of winners who had been broke",
        SHARE,
        "Share of games whose winner had begun a table round broke.",
        share_of("revived_winner"),
    ),
)


def antes(rules: TuttugoRules, rounds: int) -> list[int]:
    called = [min(rules.first_ante, rules.highest_ante)]
    while len(called) < rounds:
        called.append(min(called[-1] * rules.ante_factor + rules.ante_step, rules.highest_ante))
    return called[:rounds]


def ante_table(
    rules: TuttugoRules,
    running: list[Estimate],
    paid: list[Estimate],
    pot: list[Estimate],
    called: list[Estimate] | None = None,
) -> Table:
    """`called` is for house rules, under which the antes are measured and not known."""
    last = sum((share.value or 0) > 0.1 for share in running)
    then = "" if called else f", when the ante is {antes(rules, last)[-1]} DD"
    return Table(
        "ante_escalation",
        f"Nine heads-ups in ten are over by round {last}{then}"
        if last < CURVE_STEPS
        else f"Over one heads-up in ten is still running in round {last}",
        f"By heads-up round, up to round {CURVE_STEPS}, over the games that reach heads-up, finished or not.",
        "heads-up round",
        list(range(1, len(running) + 1)),
        [
            Series("running", "games still running", SHARE, running),
            Series(
                "ante", "ante called", "DD", called or [statistics.exact(ante) for ante in antes(rules, len(running))]
            ),
            Series("paid", "mean paid", "DD", paid),
            Series("pot", "mean pot", "DD", pot),
        ],
    )


def _escalation(rules: TuttugoRules, tally: Tally) -> Table:
    bins = tally.bins
    games = [bins["running"][step] for step in range(len(bins["running"]))]

    def means(curve: str) -> list[Estimate]:
        totals, squares = bins[curve], bins[f"{curve}_squares"]
        found = [statistics.mean(totals[step], squares[step], count).within(0) for step, count in enumerate(games)]
        return [Estimate() if bins["too_large"][step] else each for step, each in enumerate(found)]

    running = [statistics.wilson(count, games[0]) for count in games]
    return ante_table(rules, running, means("paid"), means("pot"), means("called") if bins["housed"] else None)


def _worth_of_a_lead(tally: Tally) -> Table:
    entered, won = tally.bins["entered"], tally.bins["richer_won"]
    bands, width = [band for band in sorted(entered) if band], 50 // SHARE_BANDS
    overall = sum(won.values()) / sum(entered[band] for band in bands)
    return Table(
        "heads_up_share",
        f"Where one finalist is richer, they win {rounded(overall, SHARE, 2)} of heads-ups",
        "The richer finalist's win rate by their share of the DD in hand as heads-up begins, if not level.",
        "share of DD held",
        [f"{50 + (band - 1) * width} to {50 + band * width}%" for band in bands],
        [Series("win_rate", "win rate", SHARE, [statistics.wilson(won[band], entered[band]) for band in bands])],
    )


def tables(rules: TuttugoRules, tally: Tally) -> list[Table]:
    escalation = [_escalation(rules, tally)] if tally.bins["running"] else []
    return escalation + ([_worth_of_a_lead(tally)] if any(tally.bins["entered"]) else [])
