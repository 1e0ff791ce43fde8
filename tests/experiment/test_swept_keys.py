"""A swept key reaches the seats that it names and no others, and one that reaches nobody is refused."""

import pytest
from support import assert_near, figure, write

import tuttugo_sim as ts
from tuttugo_sim.analysis.search.candidates import distances_from_rules
from tuttugo_sim.experiment.checks import checked_plan
from tuttugo_sim.experiment.files.sources import read_experiment
from tuttugo_sim.experiment.sweep.keys import HouseRuleParameter, PolicyParameter, RuleKey, parse_key
from tuttugo_sim.games import fill_or_bust

T = "threshold"
EVERY_PLACE = {1: T, "last": T, "others": T}


@fill_or_bust.house_rule("on_bust")
def pity(table, points=100):
    table.add_score(table.seat, points)


def plan_of(**keys):
    return checked_plan(read_experiment("fill-or-bust", keys)[0])


def limits_by_seat(plan):
    """Each point's `bank_at` by seat, with 0 where it was left alone."""
    return [[policy.given.get("bank_at", 0) for policy in point.job.seats] for point in plan.points]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("goal", RuleKey("goal")),
        ("pace.toss", RuleKey("pace.toss")),
        ("head_start.2", RuleKey("head_start", 2)),
        ("policy.bank_at", PolicyParameter("bank_at")),
        ("policy.last.bank_at", PolicyParameter("bank_at", "last")),
        ("house_rule.pity.points", HouseRuleParameter("pity", "points")),
        ("policies", "policies"),
        ("variant", "variant"),
    ],
)
def test_a_key_and_its_text_give_each_other(text, key):
    assert parse_key(text) == key
    assert str(key) == text


@pytest.mark.parametrize("policies", [None, T, [T] * 3, {"others": T}, {1: T, "others": T}, {"last": T, "others": T}])
@pytest.mark.parametrize(
    ("place", "limits"),
    [("1.", [50, 0, 0]), ("2.", [0, 50, 0]), ("3.", [0, 0, 50]), ("Last.", [0, 0, 50]), ("", [50, 50, 50])],
)
def test_a_key_reaches_its_seat_however_the_policies_are_given(policies, place, limits):
    plan = plan_of(policies=policies, rules={"players": 3}, sweep={f"policy.{place}bank_at": [50]})
    assert limits_by_seat(plan) == [limits]


@pytest.mark.parametrize("policies", [None, EVERY_PLACE])
def test_a_narrower_key_wins_at_every_size_of_table(policies):
    places = {"2.": 200, "last.": 900, "others.": 50, "": 100}
    sweep = {"players": [2, 3, 5]} | {f"policy.{place}bank_at": [limit] for place, limit in places.items()}
    if not policies:
        del sweep["policy.bank_at"]  # it would be left no seat
    first = 100 if policies else 50
    expected = [[first, 200], [first, 200, 900], [first, 200, 50, 50, 900]]
    assert limits_by_seat(plan_of(policies=policies, sweep=sweep)) == expected


def test_the_others_are_the_seats_that_nothing_else_names():
    plan = plan_of(rules={"players": 3}, sweep={"policy.1.mistakes": [0.5], "policy.others.bank_at": [50]})
    assert limits_by_seat(plan) == [[0, 50, 50]]


def test_a_key_reaches_its_seat_in_every_variant_and_swept_list():
    lists = [["by_dice"], [T, "by_dice"], {"last": T, "others": "by_dice"}]
    key = {"policy.2.mistakes": [0.5]}
    variants = {str(number): {"policies": policies} for number, policies in enumerate(lists)}
    for plan in (plan_of(variants=variants, sweep=key), plan_of(sweep=key | {"policies": lists})):
        assert [[policy.mistakes for policy in point.job.seats] for point in plan.points] == [[0, 0.5]] * 3
        assert [point.job.seats[1].name for point in plan.points] == ["by_dice", "by_dice", T]


@pytest.mark.parametrize("policies", [[T, "by_dice"], ["by_dice", T]])
def test_each_seat_takes_values_of_its_own_policys_kind(policies):
    limits = [50 if policy == T else (1, 2, 3, 4, 5) for policy in policies]
    plan = plan_of(policies=policies, sweep={"policy.1.bank_at": limits[:1], "policy.2.bank_at": limits[1:]})
    assert limits_by_seat(plan) == [limits]


def test_the_point_nearest_the_baseline_leaves_the_seat_as_it_was():
    plan = plan_of(sweep={"players": [3], "policy.3.mistakes": [0.5, 0, 0.25]})
    nearest_first = sorted(plan.points, key=distances_from_rules(plan, plan.points).get)
    assert [point.setting["policy.3.mistakes"] for point in nearest_first] == [0, 0.25, 0.5]


def test_one_careless_seat_wins_less_and_is_named():
    result = ts.sweep("fill-or-bust", rules={"goal": 3000}, sweep={"policy.1.mistakes": [0, 0.5]}, games=5000)
    assert result.runs[1].policies == ["threshold(mistakes=0.5)", T]
    assert_near(figure(result.runs[0], "win_rate", 1), 0.54)
    assert_near(figure(result.runs[1], "win_rate", 1), 0.39)
    assert "for seat 1" in result.findings[0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"policies": EVERY_PLACE, "sweep": {"policy.others.bank_at": [50]}}, "`others` covers no seat with 2 players"),
        ({"policies": {2: T, "last": T, "others": T}, "sweep": {"policy.last.bank_at": [50]}}, "`last` covers no seat"),
        ({"sweep": {"policy.2.bank_at": [50], "policy.last.bank_at": [50]}}, "`last` covers no seat"),
        ({"sweep": {f"policy.{place}bank_at": [50] for place in ("", "1.", "2.")}}, "policy.bank_at is swept, but"),
        ({"variants": {"a": {"policies": "random"}}, "sweep": {"policy.bank_at": [50]}}, "reaches no seat"),
        ({"policies": {1: "random", 2: "random", "others": T}, "sweep": {"policy.bank_at": [50]}}, "reaches no seat"),
        ({"sweep": {"policy.others.bank_at": [50]}}, "no entry for `others`"),
        ({"policies": [T, T], "sweep": {"policy.others.bank_at": [50]}}, "no entry for `others`"),
        ({"policies": [T, "random"], "sweep": {"policy.2.bank_at": [50]}}, "random, which plays there, has no such"),
        ({"sweep": {"policy.3.bank_at": [50]}}, "there are 2 players"),
        ({"sweep": {"policy.3.bank_at": [50], "players": [2, 3]}}, "1 of 2 points cannot be played"),
        ({"variants": {"a": {"policy.1.mistakes": 0.5}}}, "parameters in its brackets"),
        ({"rules": {"house_rule.pity.points": 5}}, "parameters in its brackets"),
        ({"sweep": {"policy.0.bank_at": [50]}}, "'0' is not a seat"),
        ({"policies": {3: T, "others": T}, "sweep": {"players": [2, 3]}}, "1 of 2 points cannot be played"),
        ({"sweep": {"policies": {1: T, "others": T}}}, "a list of alternatives"),
        ({"rules": {"head_start.1": 0, "head_start.2": 0}, "sweep": {"head_start": [50]}}, "an element wins"),
        (
            {"house_rules": pity, "variants": {"a": {"house_rules": []}}, "sweep": {"house_rule.pity.points": [50]}},
            "not among the house_rules",
        ),
    ],
)
def test_a_key_for_nobody_is_refused(keys, message):
    with pytest.raises(ts.InputError, match=message):
        plan_of(**keys)


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"policies": EVERY_PLACE, "sweep": {"players": [2, 3], "policy.others.bank_at": [50]}}, "with 2 players"),
        ({"policies": {1: T, 2: T, "others": "random"}}, "others=random covers no seat"),
        ({"variants": {"a": {"policies": {2: T, "last": "random", "others": T}}}}, "last=random covers no seat"),
        ({"rules": {"head_start.2": 50}, "sweep": {"head_start": [[0, 0], [0, 500]]}}, "give way to head_start.2"),
        ({"policies": EVERY_PLACE, "sweep": {"players": [2, 3]}}, ""),
        ({"policies": {1: T, "others": T}, "sweep": {"policy.2.bank_at": [50]}}, ""),
        ({"sweep": {"head_start": [0, 50], "head_start.2": [0, 50]}}, ""),
        ({"variants": {"a": {}, "b": {"house_rules": pity}}, "sweep": {"house_rule.pity.points": [50]}}, ""),
    ],
)
def test_what_reaches_less_than_it_seems_to_is_warned_of(keys, warning, capsys):
    plan_of(**keys)
    told = capsys.readouterr().err
    assert warning in told
    assert bool(warning) == bool(told)


def test_a_tournament_warns_of_an_entry_that_does_not_play(capsys):
    ts.tournament("fill-or-bust", policies={1: T, 2: "by_dice", "others": "catch_up"}, games=10)
    assert "others=catch_up covers no seat" in capsys.readouterr().err


@pytest.mark.parametrize("keys", [{"policies": "by_dice"}, {"rules": {"goal": 500}}])
def test_what_is_given_with_a_file_that_sweeps_it_is_warned_of(keys, capsys):
    read_experiment(write("e.toml", f'game = "fill-or-bust"\nsweep = {{ policies = ["{T}"], goal = [900] }}'), keys)
    assert "only the baseline" in capsys.readouterr().err
