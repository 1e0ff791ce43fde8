"""A mistake in an own game is refused, or stops the run, with its line and what to write."""

import re

import pytest
from small_games import class_in, example, game_file, line_of, turn_file
from support import cli, write

TURN = "\ndef play_turn(self): self.finish()"


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ('x = ts.key(0.5, "x")', "percentage"),
        ('x = ts.key("a", "x")', "whole number"),
        ('x = ts.key(5, "x", low=6)', "default"),
        ('x = ts.key(5, "x", ruling=True)', "only a switch"),
        ("x = ts.key(5)", "text"),
        ("x = ts.field(0)", "label"),
        ('x = ts.field("x", 5)', "set_up"),
        ('x = ts.row(0, "x")', "size"),
        ('x = ts.row(10**9, "x")', "size"),
        ('turn = ts.field("x")', "my_turn"),
        ('roll = ts.field("x")', "my_roll"),
        ('length = ts.count("x")', "my_length"),
        ('minutes = ts.key(5, "x")', "my_minutes"),
        ('players = ts.key(13, "x")', "12"),
    ],
)
def test_a_wrong_declaration(declaration, cause):
    error = cli("run", game_file(declaration + TURN), status=2).stderr
    assert line_of("mine.py", declaration) in error
    assert cause in error


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ('other = ts.score("x")' + TURN, "only one"),
        ("score = 3" + TURN, "needs a score"),
        ("def playturn(self): pass", "It has playturn"),
        ("def setup(self): pass" + TURN, "set_up"),
        ("def __init__(self): pass" + TURN, "set_up"),
        ("def draw(self): pass" + TURN, "Rename"),
        ("players = 3" + TURN, "ts.key"),
        ('score_1 = ts.count("x")' + TURN, "Rename"),
    ],
)
def test_a_wrong_class(members, cause):
    error = cli("run", game_file(members), status=2).stderr
    assert line_of("mine.py", "class Mine") in error
    assert cause in error


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("self.total = 1", "ts.field"),
        ("self.pot = self.pott", "self.pot"),
        ("self.goal += 1", "field"),
        ("self.seat = 2", "set_next"),
        ("self.score += 1", "self.score["),
        ("self.pot = self.pot / 2", "//"),
        ("self.pot = self.pot * 0.5", "whole"),
        ("self.pot = 'a'", "whole number"),
        ("self.pot = self.roll", "whole number"),
        ("self.pot = self.roll()", "sides"),
        ("self.pot = random.randint(1, 6)", "roll"),
        ("self.pot = np.random.randint(6)", "roll"),
        ("self.ask('hold')", "decision"),
        ("self.ask(1, 'a'), self.choose(1, 'a', (1, 2))", "name of its own"),
        ("self.choose(1, 'a', 5)", "range"),
        ("self.draw(self.pot)", "ts.row"),
        ("self.deck.append(1)", "field"),
        ("self.say('{} {}', 1)", "{}"),
        ("self.play_turn()", "itself"),
        ("SEEN.append(self.pot)", "ts.row"),
        ("SEEN[0] += 1", "ts.row"),
        ("self.pot = ~SAFE[self.roll(1)]", "`not`"),
        ("self.pot = COUNTED[self.roll(6)]", ".get(key, 0)"),
        ("self.pot = self.score[-1]", "from 1"),
        ("self.pot = self.score.index(3)", "key="),
        ("self.pot = self.first", "field"),
        ("undefined_name(3)", "undefined_name"),
    ],
)
def test_code_that_cannot_be_compiled(statement, cause):
    declarations = 'goal = ts.key(9, "goal")\npot = ts.field("pot")\ndeck = ts.row(3, "deck")\n'
    declarations += "import functools\nfirst = functools.cached_property(lambda self: self.roll(6))\n"
    after = "import collections, random\nSEEN = [0]\nSAFE = np.ones(2, bool)\nCOUNTED = collections.Counter([1])"
    file = game_file(f"{declarations}def play_turn(self):\n    {statement}", after)
    error = cli("run", file, status=2).stderr
    assert line_of(file, statement) in error
    assert cause in error


FAILURES = {
    "self.score[self.players + 1] += 1": "no seat 3",
    "self.pot = self.score[zero]": "no seat 0",
    "self.pot = self.score[zero - 1]": "no seat -1",
    "self.knock_out(zero + 7)": "no seat 7",
    "self.finish(zero)": "no seat 0",
    "self.ask(zero, 'a')": "no seat 0",
    "self.choose_seat(1, 'b', [1, zero + 9])": "no seat 9",
    "self.choose(1, 'c', range(zero))": "1 to 64 options",
    "self.choose(1, 'c', range(zero + 65))": "1 to 64 options",
    "self.deck[zero + 3] = 1": "IndexError",
    "self.pot = TABLE[zero - 4]": "IndexError",
    "self.draw(self.deck)": "empty",
    "self.roll(zero)": "sides",
    "self.pot = 5 // zero": "ZeroDivisionError",
    "self.pot = (zero + 2**62) * 2": "64 bits",
    "self.pot = max([each for each in self.deck if each])": "no items",
    "assert zero, 'on purpose'": "on purpose",
    "raise KeyError(f'number {zero}')": "number 0",
}
FAILING = "\n".join(
    [
        'case = ts.key(0, "case")\npot = ts.field("pot")\ndeck = ts.row(3, "deck")',
        "def play_turn(self):",
        "    zero = self.roll(500) - 1",
        "    self.finish()",
        *(f"    if not zero and self.case == {case}:\n        {text}" for case, text in enumerate(FAILURES)),
    ]
)


@pytest.mark.parametrize(("case", "statement"), list(enumerate(FAILURES)))
def test_a_failure_in_play_has_its_line_and_its_game(case, statement):
    file = game_file(FAILING, "TABLE = np.array([1, 2, 3])")
    error = cli("run", file, "--set", f"case={case}", "--seed", 5, "--policy", "random", status=2).stderr
    assert line_of(file, statement) in error
    assert FAILURES[statement] in error

    game = re.search(r"--seed 5 --game (\d+)", error)[1]
    replayed = cli("replay", file, "--set", f"case={case}", "--seed", 5, "--game", game, "--policy", "random", status=2)
    assert "Rolls 1." in replayed.stdout
    assert line_of(file, statement) in replayed.stderr
    with pytest.raises((LookupError, ValueError, ArithmeticError, AssertionError)):
        class_in(file).try_on(dice=[1], rules={"case": case})


@pytest.mark.slow
@pytest.mark.parametrize("loop", ["while self.roll(6) < 7:", "while not self.ask(1, 'stop'):"])
def test_a_turn_that_never_ends(monkeypatch, loop):
    monkeypatch.setattr("tuttugo_sim.plugins.watchdog.LONGEST_CALL_SECONDS", 1)
    members = f"def play_turn(self):\n    {loop}\n        self.score[1] ^= 1"
    policy = "@Mine.policy('stop')\ndef never(view):\n    return view.turn < 0"
    options = ["--policy", "never"] if "ask" in loop else []
    error = cli("run", game_file(members, policy if options else ""), *options, status=2).stderr
    assert line_of("mine.py", loop) in error
    assert "--game" in error


@pytest.mark.slow
def test_a_game_that_never_ends_is_unfinished():
    assert "unfinished" in cli("run", turn_file("self.score[1] += 1"), "--games", 100).stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve pig.py", "needs a built-in game"),
        ("advise pig.py", "needs a built-in game"),
        ("run pig.py --house-rule pig.py:hold_at", "no house rules"),
        ("run pig.py:Pug", "Pig"),
        ("run missing.py", "missing.py"),
        ("run empty.py", "has no game"),
        ("run two.py", "two.py:One"),
        ("run pig", "mine.py"),
        ("run pig.py --set goal=0", "1 to 1,000"),
        ("run pig.py --set players=1", "2 to 12"),
        ("init game pig.py", "exists already"),
    ],
)
def test_a_wrong_command(words, cause):
    example("pig")
    write("empty.py", "x = 1")
    write("two.py", "from pig import Pig\nclass One(Pig): pass\nclass Two(Pig): pass")
    assert cause in cli(*words.split(), status=2).stderr
