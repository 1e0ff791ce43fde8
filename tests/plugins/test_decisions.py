"""Decisions in house rules, and the policies that answer them. The referees check what they do to a game."""

import pytest
from small_games import line_of
from support import assert_near, choices, cli, figure, value, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo

GAME = "fill-or-bust"
START = "from tuttugo_sim.games import fill_or_bust\n"


@fill_or_bust.house_rule("after_turn", memory=["picked"], memory_per_seat=["said"])
def poll(table, large=0):
    table.memory.said[2] = table.ask(2, "agree")
    table.memory.picked = table.choose(1, "pick", (4, -2, 7 + large)) + table.choose(2, "forced", [100])
    table.finish()


@fill_or_bust.policy("pick", base="random")
def last(view):
    return view.options[-1]


@last.decides("agree")
def _agrees(view):
    return view.seat == 2 and view.active == 1


@fill_or_bust.metric
def picked(games):
    return games.poll_picked


@fill_or_bust.metric
def said(games):
    return games.poll_said_2 > 0


def polled(policy, rule=poll):
    return ts.run(GAME, house_rules=[rule], policies=[policy], own_metrics=[picked, said], games=20_000)


@pytest.mark.parametrize(("policy", "share_at_random"), [(last, 0), (last(mistakes=0.5), 0.5), ("random", 1)])
@pytest.mark.slow
def test_a_policy_answers_but_for_its_mistakes(policy, share_at_random):
    run = polled(policy)
    assert_near(figure(run, "picked"), 107 - 4 * share_at_random)
    assert_near(figure(run, "said"), 1 - share_at_random / 2)


@pytest.mark.slow
def test_an_option_beyond_32_bits():
    assert value(polled(last, poll(large=10**12)), "picked") == 10**12 + 107


@pytest.mark.slow
def test_the_base_makes_the_games_own_decisions_and_memory_is_0_without_its_rule(no_reports):
    rule, thrifty = choices()["second_chance"], choices()["thrifty"]
    result = ts.sweep(GAME, policies=[thrifty], variants={"with": {"house_rules": [rule]}, "without": {}}, games=3000)
    plain = ts.run(GAME, policies=["threshold(bank_at=400)"], games=3000)
    assert result.runs[1].metrics.equals(plain.metrics)
    assert value(result.runs[0], "length") < value(plain, "length")
    compared = ts.compare({}, {"house_rules": [rule]}, game=GAME, policies=[thrifty], games=3000)
    assert [value(run, "length") for run in compared.runs] == [value(run, "length") for run in result.runs[::-1]]


@pytest.mark.slow
def test_a_printed_decision_reads_memory_and_options(no_reports):
    @fill_or_bust.policy
    def stops_once_polled(view):
        return view.memory.poll_picked + view.memory.poll_said[view.seat] + view.options[1] == 1

    @fill_or_bust.policy
    def always_stops(view):
        return True

    keys = {"variants": {"without": {}, "with": {"house_rules": [poll], "policies": ["random"]}}, "games": 500}
    one, other = (ts.sweep(GAME, policies=[each], **keys).runs[0] for each in (stops_once_polled, always_stops))
    assert one.metrics.equals(other.metrics)


@pytest.mark.slow
def test_a_tuttugo_policy_with_a_base_is_solved_as_that():
    @tuttugo.policy("bet", base="unlikeliest")
    def never(view):
        return False

    rules = {"players": 3, "die.blue": 2}
    ours, base = (
        ts.solve("tuttugo", rules=rules, policies=[each, *["likeliest"] * 2]) for each in (never, "unlikeliest")
    )
    assert ours.metrics.equals(base.metrics)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ('table.ask(1, "stop")', "game's own"),
        ('table.ask(1, "a"); table.choose(1, "a", (1, 2))', "name of its own"),
        ('table.ask(1, "a" if table.turn else "b")', "in the call itself"),
        ('table.ask("a")', "table.ask(seat, decision)"),
        ('table.choose(1, "a", 3)', "a range, a tuple or a list"),
        ('table.choose(1, "a", [0.5, 1.5])', "whole number"),
        ('table.choose(1, "a", range(65))', "1 to 64 options, not 65"),
        ('table.choose_seat(1, "a", (0, 1))', "seat 0 does not exist"),
        ('table.ask(3, "a")', "seat 3 does not exist"),
        ("table.reroll()", "only in after_toss"),
    ],
)
def test_a_mistake_in_a_rule(statement, cause):
    write("h.py", f'{START}@fill_or_bust.house_rule("before_turn")\ndef mine(table):\n    {statement}')
    error = cli("run", GAME, "--house-rule", "h.py:mine", "--policy", "random", "--games", 10, status=2).stderr
    assert "h.py, line" in error
    assert cause in error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("decorator", "statement", "cause"),
    [
        ('"pick"', "return 5", "answered 5"),
        ('"pick"', "return view.memory.poll_pick", "poll_picked"),
        ('"pick"', "view.memory.poll_picked = 1", "only read"),
        ('"pick"', "return view.memory.poll_said[0]", "no such seat"),
        ('"pick", base="treshold"', "return 4", "threshold"),
        ('"pick", base="p.py:mine"', "return 4", "its own base"),
        ('"pick", base="random(mistakes=0.5)"', "return 4", "cannot have mistakes"),
    ],
)
def test_a_mistake_in_a_policy(decorator, statement, cause):
    source = f"{START}@fill_or_bust.policy({decorator})\ndef mine(view):\n    {statement}\n"
    write("p.py", source + '@mine.decides("agree")\ndef agrees(view): return True')
    with pytest.raises(ts.InputError, match=cause):
        polled("p.py:mine")


@pytest.mark.slow
def test_a_misspelt_decision_gets_a_warning(capsys):
    ts.run(GAME, policies=[last], games=10)
    assert "'pick', which no house rule asks" in capsys.readouterr().err


@pytest.mark.slow
def test_a_rule_that_asks_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr("tuttugo_sim.plugins.watchdog.LONGEST_CALL_SECONDS", 1)
    loop = 'while not table.ask(1, "agree"): pass'
    write("h.py", f'{START}@fill_or_bust.house_rule("before_turn")\ndef mine(table):\n    {loop}')
    with pytest.raises(ts.PolicyError, match=line_of("h.py", loop)):
        ts.run(GAME, house_rules=["h.py:mine"], policies=[last], games=10)


def test_trying_a_rule_takes_its_answers_and_dice():
    table = fill_or_bust.Table([0, 0], toss=[2, 3], answers=[True], dice=[1, 4])
    assert len(choices()["second_chance"].try_on(table)) == 3
    assert (list(table.toss), table.is_bust, table.memory.used[1]) == ([1, 4], False, 1)
    with pytest.raises(ts.PolicyError, match="answers="):
        choices()["second_chance"].try_on(fill_or_bust.Table([0, 0], toss=[2, 3]))

    @tuttugo.house_rule("after_roll")
    def again(table):
        table.reroll()
        table.move(tuttugo.BOX, table.holder_of(table.face), 1)

    table = tuttugo.Table([1, 1, 1], face=tuttugo.RED, chips=[0, 3, 2], dice=[tuttugo.GREEN])
    again.try_on(table)
    assert table.dd(3) == 2
