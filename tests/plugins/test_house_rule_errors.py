"""Mistakes in a house rule. Each message has their line, and says what to write instead."""

import re
import textwrap
import threading
from pathlib import Path

import pytest
from support import cli, value, wait_until, write

import tuttugo_sim as ts

HEAD = "import random\nfrom tuttugo_sim.games import fill_or_bust, tuttugo\nCOUNT = 0\n"
GAME_OF = {"after_round": "tuttugo", "before_round": "tuttugo", "steal": "tuttugo"}


def rule_file(moment, body):
    """The body begins on line 6."""
    module = GAME_OF.get(moment, "fill_or_bust")
    decorator = f'@{module}.house_rule("{moment}", memory=["pot"], memory_per_seat=["wins"])'
    return write("house.py", f"{HEAD}{decorator}\ndef mine(table, amount=2):\n{textwrap.indent(body, '    ')}\n")


def run(moment, body, **keys):
    game = GAME_OF.get(moment, "fill-or-bust")
    return ts.run(game, house_rules=[f"{rule_file(moment, body)}:mine"], games=40, **keys)


def refusal(moment, body, **keys):
    with pytest.raises(ts.PolicyError) as caught:
        run(moment, body, **keys)
    return str(caught.value)


MISTAKES = {
    "after_turn": [
        ("table.add_score(table.seat, table.banked / 2)", "Divide with //"),
        ("table.add_score(100)", "Write table.add_score(seat, points)"),
        ("table.add_score(table.seats, 5)", "for seat in table.seats"),
        ("table.finish(table.banked > 0)", "must be a seat, and is True or False"),
        ("table.score[table.seat] += 100", "Write table.add_score(seat, points)"),
        ("table.turn_points += 5", "Write table.add_turn_points(points)"),
        ("if table.score > 100: pass", "Write table.score(seat)"),
        ("if table.leader() == 1: pass", "without brackets"),
        ("table.finish", "Write table.finish()"),
        ("table.finnish()", "Did you mean 'finish'"),
        ("if table.card == 'bonus': pass", 'Write table.card_is("bonus")'),
        ("table.card_is(fill_or_bust.BONUS)", 'Write table.card_is("bonus")'),
        ("table.memory.pott += 1", "Did you mean 'pot'"),
        ("table.memory.streak += 1", 'memory=["streak"]'),
        ("table.memory['pot'] += 1", "table.memory.pot"),
        ("table.memory.pot += 0.5", "Divide with //"),
        ("table.memory.pot[1] = 1", 'memory_per_seat=["pot"]'),
        ("table.memory.wins += 1", "Write table.memory.wins[seat]"),
        ("table.wins[1] += 1", "Write table.memory.wins"),
        ("pot += 1", "write table.memory.pot"),
        ("add_score(1, 5)", "Did you mean table.add_score"),
        ("global COUNT; COUNT += 1", "table.memory.count"),
        ("best = max(1, 2, key=table.score)", "one list"),
        ("best = max(table.score(s) for s in table.seats)", "square brackets"),
        ("for seat in table.players: pass", "for seat in table.seats"),
        ("table.add_score(1, random.randint(1, 6))", "Use table.random()"),
        ("print(table)", "try_on"),
        ("breakpoint()", "try_on"),
        ("return True", "returns nothing"),
    ],
    "after_toss": [
        ("if table.toss == [1, 1, 5]: pass", "Write sorted(table.toss)"),
        ("table.toss.sort()", "sorted(table.toss)"),
        ("table.toss[0] = 1", "cannot be assigned to"),
    ],
    "after_round": [
        ("table.move(table.roller, table.pot, 1)", "write tuttugo.POT"),
        ("table.move(table.roller, 'pot', 1)", "tuttugo.POT"),
        ("table.move(table.roller, POT, 1)", "Did you mean tuttugo.POT"),
        ("table.pot += 1", "Write table.move(source, target, dd)"),
        ("table.roller = 1", "Write table.set_roller(seat)"),
        ("if table.face == 'T': pass", "TUTTUGO"),
    ],
}


@pytest.mark.parametrize(("moment", "body", "advice"), [(each, *case) for each in MISTAKES for case in MISTAKES[each]])
def test_a_mistake_is_found_before_any_game(moment, body, advice):
    message = refusal(moment, body)
    assert message.startswith("house.py, line 6: house rule mine cannot be compiled: ")
    assert advice in message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("moment", "body", "reason"),
    [
        ("after_turn", "table.add_score(table.seat - 1, 100)", "seat 0 does not exist"),
        ("on_bust", "table.memory.wins[table.seat + 1] = 1", "seat 3 does not exist"),
        ("after_turn", "table.finish(-1)", "seat -1 does not exist"),
        ("on_bust", "table.bust()", "bust() can be used only in after_toss"),
        ("after_toss", "table.skip_turn()", "skip_turn() can be used only in before_turn"),
        ("on_success", "table.finish()", "finish() can be used only in after_turn"),
        ("after_toss", "table.memory.pot = table.toss[5]", "IndexError"),
        ("after_turn", "table.memory.pot = 10 // table.banked", "ZeroDivisionError"),
        ("after_turn", "assert table.turn < 9, 'too long'", "AssertionError('too long')"),
        ("after_turn", "table.memory.pot = 1000**table.turn", "beyond 10^15"),
        ("after_turn", "table.memory.pot = 10**18 * table.turn % 7", "outgrown 64 bits"),
        ("after_turn", "table.memory.pot = min(pow(2, 9 * table.turn), 5)", "outgrown 64 bits"),
        ("after_turn", "table.memory.pot = min(int(1e3**table.turn), 5)", "outgrown 64 bits"),
        ("steal", "table.move(table.roller, tuttugo.POT, -1)", "negative amount, -1 DD"),
        ("after_round", "table.move(table.taker, tuttugo.BOX, 0)", "seat 0 does not exist"),
        ("after_round", "table.move(tuttugo.BOX, tuttugo.POT, 10**15)", "more than 10^15 in the game"),
        ("after_round", "table.set_price(2)", "set_price() can be used only in before_round"),
        ("before_round", "table.set_price(-1)", "takes 0 to 10^15 DD, not -1"),
        ("before_round", "table.knock_out(1)", "knock_out() can be used only in after_round"),
        ("steal", "table.set_roller(1)", "set_roller() can be used only in after_round"),
    ],
)
def test_a_failure_names_the_game_that_replays_it(moment, body, reason):
    message = refusal(moment, body, seed=7)
    assert message.startswith(f"house.py, line 6: house rule mine, in {moment}, ")
    assert reason in message
    game = re.search(r"--seed 7 --game (\d+)$", message)[1]
    with pytest.raises(ts.PolicyError) as again:
        ts.replay(GAME_OF.get(moment, "fill-or-bust"), house_rules=["house.py:mine"], seed=7, game=game)
    assert str(again.value) == message
    assert again.value.story


def test_a_variable_that_may_have_no_value():
    found = "for seat in table.seats:\n    if table.score(seat) > 500:\n        best = seat\n"
    body = f"{found}if table.score(table.leader) > 500 or amount == 0:\n    table.finish(best)"
    run("after_turn", body)
    with pytest.raises(ts.PolicyError, match="line 10: house rule mine.*UnboundLocal"):
        ts.run("fill-or-bust", house_rules=["house.py:mine(0)"], games=40)


def test_a_memory_may_be_named_like_a_method_of_a_list():
    source = "@tuttugo.house_rule('after_round', memory=['fill'])\ndef mine(table): table.memory.fill += 1"
    games = ts.run("tuttugo", house_rules=[write("house.py", HEAD + source) + ":mine"], games=9).outcomes()
    assert games.mine_fill.equals(games.length)


def test_a_variable_that_may_be_none():
    body = "best = None\nif table.banked > 500:\n    best = table.seat\nif best is not None:\n    table.finish(best)"
    assert value(run("after_turn", body), "length") < 10


def test_a_failure_in_a_helper_has_both_lines():
    text = Path(rule_file("on_bust", "pay(table)")).read_text() + "def pay(table):\n    table.add_score(9, 1)"
    with pytest.raises(ts.PolicyError, match=r"^house.py, line 6 \(in house.py, line 8\): house rule mine"):
        ts.run("fill-or-bust", house_rules=[write("house.py", text) + ":mine"], games=9)


def test_a_rule_that_never_returns(monkeypatch):
    monkeypatch.setattr("tuttugo_sim.plugins.watchdog.LONGEST_CALL_SECONDS", 0.3)
    message = refusal("on_bust", "while table.random() < 2: pass")
    assert re.match(r"house.py, line 6: house rule mine, .*gave no answer.* --seed 1 --game \d+$", message)
    wait_until(lambda: not any(thread.name.endswith("(_run)") for thread in threading.enumerate()))


@pytest.mark.parametrize(
    ("moment", "body", "warning"),
    [
        ("after_turn", "table.add_turn_points(100)", "adds nothing. Write table.add_score"),
        ("on_bust", "table.memory.pot = len(table.toss)", "uses table.toss in on_bust, where it is empty"),
        ("on_bust", "table.memory.pot = table.card_is('bonsu')", "Did you mean 'bonus'"),
    ],
)
def test_what_can_have_no_effect_gets_a_warning(moment, body, warning, capsys):
    assert warning in " ".join(run(moment, body).notes)
    assert capsys.readouterr().err.count(warning) == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("@tuttugo.house_rule\ndef mine(table): pass", "line 4: the decorator needs a moment"),
        ("@tuttugo.house_rule('stael')\ndef mine(table): pass", "line 4: unknown moment 'stael'. Did you mean 'steal'"),
        ("@tuttugo.house_rule('steal')\ndef mine(): pass", "line 4: mine must take a table"),
        ("@tuttugo.house_rule('steal', memory={'a': 0})\ndef mine(table): pass", "must be a list of names"),
        ("@tuttugo.house_rule('steal', memory=['a', 'a'])\ndef mine(table): pass", "'a' is declared twice"),
        ("@tuttugo.house_rule('steal')\ndef mine(table, amount): pass", "amount needs a value"),
        ("@fill_or_bust.house_rule('on_bust')\ndef mine(table): pass", "is for fill-or-bust, not for tuttugo"),
        ("def mine(table): pass", "house.py has no house rule"),
        (
            "@tuttugo.house_rule('steal')\ndef mine(table, dd=1): pass\n"
            "@mine.also('before_round')\ndef later(table): table.set_price(dd)",
            r"line 7: .* only the parameters that it names: write \(table, dd\)",
        ),
    ],
)
def test_a_mistake_in_the_definition(source, message):
    with pytest.raises(ts.InputError, match=message):
        ts.run("tuttugo", house_rules=[write("house.py", HEAD + source) + ":mine"], games=9)


def test_a_memory_cannot_take_the_name_of_a_column():
    write("house.py", f"{HEAD}@tuttugo.house_rule('steal', memory=['up'])\ndef heads(table): pass")
    with pytest.raises(ts.InputError, match="a second outcome column named heads_up"):
        ts.run("tuttugo", house_rules=["house.py:heads"], games=9, metrics="core")


@pytest.mark.slow
def test_the_command_exits_with_2():
    done = cli("run", "tuttugo", "--house-rule", rule_file("steal", "table.dd(0)") + ":mine", "--games", 99, status=2)
    assert "house.py, line 6: house rule mine, in steal, failed: seat 0" in done.stderr
