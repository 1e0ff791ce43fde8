"""`mistakes`, against `random`, the same mixture written by hand, the referees and the solver."""

import math
from random import Random

import numpy as np
import pytest
from house_tables import House
from referees.fill_or_bust import FillOrBustReferee, threshold
from referees.tuttugo import TuttugoReferee
from support import ROOT, assert_near, events_of, figure, rows_of, simulation, value

import tuttugo_sim as ts
from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.engine.kernel.pool import Form
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.measure.statistics import Z

GAME = "fill-or-bust"
UNEVEN = {"players": 3, "starting_dd": 2, "die.blue": 5, "die.green": 2}
# It has a straight, an optional card, and one under which all must be kept.
CARDS = {"preset": "tutto", "goal": 2000, "cards.dare.optional": True, "cards.dare.count": 6, "cards.dare.bonus": 300}


def assert_alike(one, other):
    """In every figure, within 4.5 standard errors. Percentiles move in steps, and are left out."""
    pairs = zip(one.to_json()["metrics"], other.to_json()["metrics"], strict=True)
    pairs = [(a, b) for a, b in pairs if a["value"] is not None and "_p" not in a["metric"][-4:]]
    assert len(pairs) > 10
    for a, b in pairs:
        error = math.hypot(a["high"] - a["low"], b["high"] - b["low"]) / 2 / Z
        assert abs(a["value"] - b["value"]) <= 4.5 * error + 1e-9, (a, b)


@fill_or_bust.policy
def by_hand(view, chance=0.0):
    """`threshold`, with that chance of tossing a coin."""
    if view.random() < chance:
        return view.random() < 0.5
    return view.would_win or (view.best_rival < view.goal and view.turn_points >= (1000 if view.filled else 350))


@by_hand.keep
def _keep(view, chance):
    return int(view.random() * len(view.keep_points)) if view.random() < chance else 0


@by_hand.vengeance
def _plays(view, chance):
    return view.random() >= chance or view.random() < 0.5


@tuttugo.policy
def minds_the_pot(view):
    return view.free[0] if view.pot > 1 else view.free[-1]


@pytest.mark.parametrize(
    "policy",
    [
        fill_or_bust.threshold,
        pytest.param(fill_or_bust.card_counter, marks=pytest.mark.slow),
        pytest.param(by_hand, marks=pytest.mark.slow),
    ],
)
def test_one_who_always_errs_is_random(policy):
    erring = ts.run(GAME, rules=CARDS, policies=[policy(mistakes=1)], games=100_000)
    assert_alike(erring, ts.run(GAME, rules=CARDS, policies="random", games=100_000, seed=2))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{"goal": 2000}, CARDS])
def test_each_seat_errs_as_the_mixture_written_by_hand(rules):
    chances, keys = (0.4, 0, 0.05), {"rules": rules | {"players": 3}, "games": 100_000}
    erring = ts.run(GAME, policies=[f"threshold(mistakes={each})" for each in chances], **keys)
    assert_alike(erring, ts.run(GAME, policies=[by_hand(each) for each in chances], seed=2, **keys))


@pytest.mark.parametrize(
    "policies",
    [
        ["likeliest(mistakes=0.6)", "likeliest", "likeliest"],
        ["unlikeliest(mistakes=0.3)"],
        pytest.param({2: minds_the_pot(mistakes=0.5), "others": "likeliest"}, marks=pytest.mark.slow),
    ],
)
def test_tuttugo_is_solved_with_its_mistakes(policies):
    exact = ts.solve("tuttugo", rules=UNEVEN, policies=policies)
    played = ts.run("tuttugo", rules=UNEVEN, policies=policies, games=400_000)
    for metric, seat in (("win_rate", 1), ("win_rate", 2), ("win_rate", 3), ("length", None)):
        assert_near(figure(played, metric, seat), value(exact, metric, seat))


class CarelessTuttugo(TuttugoReferee):
    """`likeliest` on the UNEVEN die, with dice that owe nothing to a kernel."""

    def __init__(self, rules, chances, generator):
        super().__init__(rules, [], [], House([], rules.players, None, []), {})
        self.chances, self.generator = chances, generator

    def begin_round(self, price):
        self.free = [1, 2, 3]
        return super().begin_round(price)

    def roll(self):
        return self.generator.choices(range(5), self.rules.die.faces)[0]

    def pick(self, seat):
        errs = self.generator.random() < self.chances[seat]
        return self.free.pop(self.generator.randrange(len(self.free)) if errs else 0)


class CarelessFillOrBust(FillOrBustReferee):
    """Likewise `threshold`."""

    def __init__(self, rules, chances, generator):
        def erring(meant, ways):
            return lambda view: (
                generator.randrange(ways(view)) if generator.random() < chances[view.seat - 1] else meant(view)
            )

        decisions = {
            "stop": erring(threshold(350, 1000)["stop"], lambda view: 2),
            "keep": erring(lambda view: 0, lambda view: len(view.keep_dice)),
            "play_card": erring(lambda view: True, lambda view: 2),
        }
        super().__init__(rules, [], [], decisions, House([], rules.players, None, []))
        self.generator = generator

    def next_toss(self, dice):
        return self.generator.choices(range(1, 7), k=dice)

    def next_card(self):
        return self.generator.choice(list(self.undrawn.elements()))


@pytest.mark.parametrize(
    ("game", "rules", "name", "referee", "games"),
    [
        ("tuttugo", UNEVEN, "likeliest", CarelessTuttugo, 3000),
        pytest.param(GAME, {"goal": 2000, "players": 3}, "threshold", CarelessFillOrBust, 3000, marks=pytest.mark.slow),
        pytest.param(GAME, CARDS | {"players": 3}, "threshold", CarelessFillOrBust, 3000, marks=pytest.mark.slow),
        (GAME, CARDS | {"players": 3}, "threshold", CarelessFillOrBust, 600),
    ],
)
def test_each_seat_errs_as_the_referee_has_it(game, rules, name, referee, games):
    """In the mean of each column and each seat's wins, within 4.5 standard errors."""
    chances, generator = (0.6, 0, 0.2), Random(1)
    played = simulation(game, rules=rules, policies=[f"{name}(mistakes={each})" for each in chances])
    outcomes = [referee(played.job.rules, chances, generator).outcome() for _ in range(games)]
    found = dict(zip(played.columns.names, rows_of(played, 20 * games).T, strict=True))
    expected = {key: np.array([each[key] for each in outcomes]) for key in set().union(*outcomes)}
    for columns in (found, expected):
        winners = columns.pop("winners")
        columns.update({f"wins_{seat}": winners >> seat & 1 for seat in range(3)})
    assert len(expected) > 10
    for key, column in expected.items():
        error = found[key].std() * math.sqrt(1 / len(column) + 1 / len(found[key]))
        assert abs(found[key].mean() - column.mean()) <= 4.5 * error, key


def test_the_solver_takes_one_who_always_errs_for_random():
    one, other = (
        ts.solve("tuttugo", rules=UNEVEN, policies={2: each, "others": "likeliest"}).metrics
        for each in ("likeliest(mistakes=1)", "random")
    )
    assert one.value.tolist() == pytest.approx(other.value.tolist(), abs=1e-9)


@pytest.mark.parametrize(("game", "name"), [(GAME, "threshold"), ("tuttugo", "random")])
def test_no_mistakes_changes_no_game_and_no_stored_key(game, name):
    plain, none, some = (simulation(game, policies=name + each) for each in ("", "(mistakes=0)", "(mistakes=1e-4)"))
    assert (rows_of(plain, 200) == rows_of(none, 200)).all()
    assert plain.job.digest == none.job.digest != some.job.digest
    assert "mistakes" not in none.job.policies[0].full_spec


@pytest.mark.parametrize(
    ("game", "rules", "name"),
    [
        ("tuttugo", UNEVEN, "random"),
        (GAME, CARDS, "threshold"),
        pytest.param(GAME, CARDS, "strategy_card", marks=pytest.mark.slow),
    ],
)
def test_a_game_errs_alike_in_a_lane_and_in_the_scalar_form(game, rules, name):
    """There the generator's state has 64 bits."""
    played = simulation(game, rules=rules, policies=f"{name}(mistakes=0.3)")
    for first in (0, 10**12):
        rows = rows_of(played, 1000, first)
        scalar_rows = np.zeros_like(rows)
        played._play(Form(records=True, scalar=True), range(first, first + 1000), scalar_rows, stop_flag())
        assert (rows == scalar_rows).all()


def test_a_game_is_replayed_with_its_mistakes():
    played = simulation(GAME, rules=CARDS, policies="threshold(mistakes=0.5)")
    for game, row in enumerate(rows_of(played, 100)):
        assert len(events_of(played, game)["toss_dice"]) == (row[played.columns.names.index("tosses")])


def test_they_are_swept_and_stored(no_reports):
    policies, sweep = {1: "threshold", "others": "by_dice"}, {"policy.1.mistakes": [0, "50%"]}
    result = ts.sweep(GAME, policies=policies, sweep=sweep, games=2000, out="swept")
    careful, careless = ts.load("swept").runs
    assert careless.policies == ["threshold(mistakes=0.5)", "by_dice"]
    assert figure(careless, "win_rate", 1)["high"] < figure(careful, "win_rate", 1)["low"]
    assert careless.outcomes().equals(result.runs[1].outcomes())


def test_a_parameter_of_that_name_is_the_policys_own():
    @tuttugo.policy
    def counts(view, mistakes=0):
        return view.free[0] if mistakes < 2 else view.free[-1]

    for mistakes, same in ((1, "likeliest"), (5, "unlikeliest")):
        own, built_in = (simulation("tuttugo", rules=UNEVEN, policies=[each]) for each in (counts(mistakes), same))
        assert (rows_of(own, 200) == rows_of(built_in, 200)).all()


@pytest.mark.parametrize(
    ("game", "spec", "message"),
    [
        (GAME, "threshold(mistakes=30)", "must be a number from 0 to 1"),
        (GAME, "threshold(mistake=0.3)", "Did you mean 'mistakes'"),
        ("tuttugo", "likeliest(0.3)", "has these parameters"),
    ],
)
def test_what_is_refused(game, spec, message):
    with pytest.raises(ts.InputError, match=message):
        ts.run(game, policies=spec, games=10)


def test_a_helper_does_not_lose_its_mistakes_in_silence():
    careless = minds_the_pot(mistakes=0.5)

    @tuttugo.policy
    def caller(view):
        return careless(view)

    with pytest.raises(ts.PolicyError, match="no mistakes as a helper"):
        ts.run("tuttugo", policies=[caller], games=10)


@pytest.mark.slow
def test_they_hold_for_frozen_policies_under_a_house_rule_on_a_cluster():
    keys = {"policies": "strategy_card", "adapt": False, "games": 3000}
    keys["house_rules"] = f"{ROOT / 'experiments' / 'house_rules.py'}:jackpot"
    keys["sweep"] = {"three_pairs": [750], "policy.mistakes": [0, 0.5]}
    careful, careless = (here := ts.sweep(GAME, **keys)).runs
    assert figure(careful, "length")["high"] < figure(careless, "length")["low"]
    assert ts.sweep(GAME, scheduler="local", **keys).metrics.equals(here.metrics)
