"""Writes random steps, and runs a step both compiled and as plain Python."""

import random
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from tuttugo_sim.base.fields import adjusted, field, row
from tuttugo_sim.engine.kernel.seats import Seats
from tuttugo_sim.jit import steps
from tuttugo_sim.jit.steps import State, counts, rarely, step
from tuttugo_sim.jit.steps.data.variables import ROOM
from tuttugo_sim.jit.steps.machine.lanes import POOL, current

SIZE = 5
SMALL = [list(range(5)), list(range(100, 112)), [number * number for number in range(40)]]
TABLE = [*range(-20, 37, 3), 2**40]
ERRORS = (ArithmeticError, LookupError, ValueError, AssertionError, TypeError, UnboundLocalError)


class Setup(NamedTuple):
    size: int
    table: object
    small: tuple
    weights: object


class Game(State):
    setup: Setup
    a = field("")
    b = field("")
    c = field("")
    flag = field("", bool)
    items = adjusted(row(8, ""), length=lambda game: game.setup.size)
    tallies = counts(5, "")


class _PlainCounts(dict):
    def add(self, index, *amounts):
        for counter, amount in enumerate(amounts):
            self[index, counter] = self.get(index, counter) + amount

    def get(self, index, counter):
        return super().get((index, counter), 0)


@step
def _play(rule, game, numbers):
    if rarely(True):
        given = numbers[steps.lane_number()]
        game.clear(a=given[0], b=given[1], c=given[2])
    rule(game)
    if rarely(True):
        out = numbers[steps.lane_number()]
        out[0], out[1], out[2], out[3] = game.a, game.b, game.c, game.flag
        for place in range(SIZE):
            out[4 + place] = game.items[place]


def _rule_in(path, pick):
    names = {"rarely": rarely, "pick": pick, "Seats": Seats, "NamedTuple": NamedTuple, "random": random, "np": np}
    exec(compile(path.read_text(), str(path), "exec"), names)
    return names["rule"]


def plain(path: Path):
    """The function `rule` in a file, as a function from (a, b, c) to the game's fields or the type of its error."""
    rule = _rule_in(path, lambda table, index: table[index])
    setup = Setup(SIZE, TABLE, SMALL, [0.5, float("nan")])

    def outcome(start):
        game = SimpleNamespace(setup=setup, flag=False, items=[0] * SIZE, tallies=_PlainCounts())
        game.a, game.b, game.c = start
        try:
            rule(game)
        except ERRORS as error:
            return type(error)
        return [game.a, game.b, game.c, game.flag, *game.items]

    return outcome


def compiled(path: Path, scalar: bool):
    """Likewise compiled, for a list of starts. It raises if any game does."""
    rule = step(_rule_in(path, steps.pick))
    setup = Setup(SIZE, np.array(TABLE), tuple(map(steps.small_table, SMALL)), np.array([0.5, np.nan]))

    def play(room, setup, block):
        current.get().host.room = room
        state, numbers = block
        steps.games_in_play().set(numbers.shape[0])
        steps.for_each_game(_play, rule, Game.in_kernel(state, setup=setup), numbers)

    kernel = steps.StepKernel(play, scalar)

    room = np.empty(ROOM, np.int64)

    def outcomes(starts):
        numbers = np.zeros((len(starts), 4 + SIZE), np.int64)
        numbers[:, :3] = np.reshape(starts, (-1, 3))
        size = 1 if scalar else POOL
        for first in range(0, len(starts), size):
            kernel(room, setup, (Game.new_array(), numbers[first : first + size]))
        return numbers.tolist()

    return outcomes


def compare(path: Path, scalar: bool, starts) -> int:
    """Asserts that each game, singly and in a pool, ends as in Python or overflows. Returns how many overflowed."""
    expected, outcomes = plain(path), compiled(path, scalar)
    ended, overflows = [], 0
    for start in starts:
        try:
            (found,) = outcomes([start])
            ended.append(start)
        except OverflowError:
            overflows += 1
            continue
        except ERRORS as error:
            found = type(error)
        assert found == expected(start), (start, path.read_text())
    assert outcomes(ended) == [expected(start) for start in ended], path.read_text()
    return overflows


class Writer:
    """Writes a random `rule`, with two helpers, from all that a step may use."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counter = 0

    def source(self):
        lines = []
        self.helpers = []
        for name in ("first", "second", "rule"):
            self.returns = name != "rule"
            lines.append(f"def {name}(game, x=1, y=-2{', hand=()' if name == 'rule' else ', *, hand'}):")
            body = ["hand = [game.a, 2]"] * (name == "rule") + ["pile = [x, y, 3]"]
            body += self.block(["x", "y"], depth=3 if name == "rule" else 1, in_loop=False)
            body.append(
                f"return {self.number(['x', 'y'], 1)} + 0"
                if self.returns
                else "game.c ^= x + 3 * y + sum(hand) - sum(pile)"
            )
            lines += _indented(body)
            self.helpers.append(name)
        return "\n".join(lines)

    def pick(self, *options):
        """One of some texts, or the result of one of some functions."""
        option = self.random.choice(options)
        return option() if callable(option) else option

    def new_name(self):
        self.counter += 1
        return f"n{self.counter}"

    def index(self, names, depth):
        number = self.number(names, depth)
        return self.pick(f"{number} & 3", f"{number} % 5", f"{number} % 10 - 5", f"min({number}, 5)", "-1", "2")

    def number(self, names, depth):
        if depth <= 0:
            constant = str(self.random.randint(-3, 9))
            return self.pick(*names, *names, "game.a", "game.b", "game.c", "game.setup.size", "game.flag", constant)

        def part():
            return self.number(names, depth - self.random.randint(1, 2))

        def truth():
            return self.truth(names, depth - 1)

        def unknown():  # while compiling. A constant that is in error, or too large, would be refused
            return f"({part()} + game.setup.size - {SIZE})"

        def call():
            if not self.helpers:
                return part()
            return f"{self.pick(*self.helpers)}(game, {self.pick('', 'y=')}{part()}, hand={self.pick('hand', 'pile')})"

        def items():
            return self.items(names, depth - 1)

        def generator():
            name = self.new_name()
            inner = [*names, name]
            return f"{self.number(inner, depth - 1)} for {name} in {items()} if {self.truth(inner, depth - 1)}"

        def of_items():
            return self.pick(
                lambda: f"{self.pick('sum', 'len', 'any', 'all')}({items()})",
                lambda: f"{self.pick('sum', 'any', 'all')}({generator()})",
                lambda: f"{self.pick('min', 'max')}({items()}, default=0{self.pick('', ', key=abs')})",
                lambda: f"next(({generator()}), {part()})",
                lambda: f"{items()}.count({part()})",
                lambda: f"({items()} or [4])[{self.pick('0', '-1', lambda: f'{part()} % 2 - 1')}]",
                lambda: f"{part()} in {items()}",
                lambda: f"{items()} {self.pick('==', '<', '>=')} {items()}",
                lambda: f"({part()}, 7, {part()})[{part()} % 6 - 3]",
            )

        text = self.pick(
            lambda: f"{part()} {self.pick(*'+-&|^')} {part()}",
            lambda: f"{part()} {self.pick(*'+-')} {part()}",
            lambda: f"{part()} * ({part()} % 7 - 3)",
            lambda: f"{part()} {self.pick('//', '%')} {self.pick(unknown, '-1', '3', '-4', lambda: f'({part()} | 1)')}",
            lambda: f"{part()} >> {self.pick('31', '32', '64', '200', '1', lambda: f'{part()} % 70', unknown)}",
            lambda: f"{unknown()} << {self.pick('2', '28', lambda: f'{part()} % 9', lambda: f'min({unknown()}, 70)')}",
            lambda: f"{self.pick(*'-+')}{part()}",
            lambda: f"~int({part()})",
            lambda: f"{part()} {self.pick('and', 'or')} {part()}",
            lambda: f"{part()} if {truth()} else {part()}",
            lambda: f"{self.pick('min', 'max')}({part()}, {part()}, {part()})",
            lambda: f"abs({part()})",
            lambda: f"game.items[{self.index(names, depth - 1)}]",
            lambda: f"game.setup.table[{part()} % 19]",
            truth,
            call,
            of_items,
        )
        return f"({text})"

    def items(self, names, depth):
        """A list."""
        if depth <= 0:
            return self.pick("hand", "pile", "hand", "pile", "list(game.items)", "[3, 1]")

        def number():
            return self.number(names, depth - 1)

        def part():
            return self.items(names, depth - 1)

        name = self.new_name()
        text = self.pick(
            lambda: f"[{number()}, {number()}]",
            lambda: f"[{number()}] * ({number()} % 3)",
            lambda: f"{part()} + {part()}",
            lambda: f"{part()}[{self.pick('', number)} : {self.pick('', number)} : {self.pick('1', '2', '-1')}]",
            lambda: f"[{self.number([*names, name], depth - 1)} for {name} in {part()}]",
            lambda: f"sorted({part()}{self.pick('', ', key=abs', ', reverse=game.flag')})",
            lambda: f"{part()} if {self.truth(names, depth - 1)} else {part()}",
            part,
        )
        return f"({text})"

    def truth(self, names, depth):
        def number():
            return self.number(names, depth - 1)

        def relation():
            return self.pick("<", "<=", "==", "!=", ">", ">=")

        if depth <= 0:
            return self.pick("game.flag", "(game.setup.size > 2)", "(game.setup.size > 7)", "(game.a > game.b)", "True")
        text = self.pick(
            lambda: f"{number()} {relation()} {number()}",
            lambda: f"{number()} {relation()} {number()} {relation()} {number()}",
            lambda: f"{self.truth(names, depth - 1)} {self.pick('and', 'or', *'&|^')} {self.truth(names, depth - 1)}",
            lambda: f"not {number()}",
            lambda: f"bool({number()})",
            lambda: f"{number()} {self.pick('in', 'not in')} (1, {number()}, -2)",
        )
        return f"({text})"

    def target(self, names):
        variables = [name for name in names if not name.startswith("fixed")]
        return self.pick(*variables, "game.a", "game.b", "game.c", lambda: f"game.items[{self.index(names, 1)}]")

    def block(self, names, depth, in_loop):
        names = list(names)
        lines = []
        for _ in range(self.random.randint(1, 3)):
            if depth and self.random.random() < 0.6:
                lines += self.compound(names, depth - 1, in_loop)
            else:
                lines.append(self.simple(names))
        return lines

    def simple(self, names):
        def value():
            return self.number(names, 2)

        def a_list():
            return self.pick("hand", "pile")

        def new_variable():
            line = f"{(name := self.new_name())} = {value()}"
            names.append(name)
            return line

        return self.pick(
            lambda: f"{self.target(names)} = {value()}",
            lambda: f"{self.target(names)} = {self.target(names)} = {value()}",
            lambda: f"{self.target(names)} {self.pick(*'+-|^&')}= {value()}",
            lambda: f"{self.target(names)} {self.pick('+= 1', '//= 2', '%= -5', '*= -2', '>>= 1')}",
            lambda: f"{self.target(names)}, {self.target(names)} = {self.number(names, 0)}, {value()}",
            lambda: f"game.flag {self.pick('=', '^=', '|=', '&=')} {self.truth(names, 2)}",
            new_variable,
            lambda: f"{a_list()} = {self.items(names, 2)}[:6]",
            lambda: f"{a_list()} = {a_list()}",
            lambda: f"if len(hand + pile) < 12: {a_list()}.{self.pick('append(', 'insert(game.a, ')}{value()})",
            lambda: f"if hand and pile: {self.pick('hand[-1] += ', 'pile[0] = hand.pop() + ')}{self.number(names, 0)}",
        )

    def compound(self, names, depth, in_loop):
        test = self.pick(lambda: self.truth(names, 2), lambda: self.truth(names, 1), lambda: self.number(names, 1))
        name = self.new_name()

        def body(*more_names, in_loop=in_loop):
            return _indented(self.block([*names, *more_names], depth, in_loop))

        def both_arms_assign():
            arms = [[*body(), f"    {name} = {self.number(names, 1)} + 0"] for _ in range(2)]
            names.append(name)
            return [f"if {test}:", *arms[0], "else:", *arms[1]]

        def leaving():
            result = f"return {self.number(names, 1)} + 0" if self.returns else "return"
            if in_loop:
                result = self.pick(result, "break", "continue")
            if self.random.random() < 0.1:
                return [f"if {test} and game.a == 7:", "    raise ValueError('seven')"]
            return [f"if {self.pick(test, f'rarely({test})')}:", *body(), f"    {result}"]

        def otherwise():
            return self.pick([], [], lambda: ["else:", *body()])

        def for_loop():
            items = self.pick(
                "range(game.setup.size - 2)",
                "(game.a, 3)",
                "(1, 5, -2)",
                lambda: f"range({self.number(names, 1)} % 4)",
                lambda: f"range({self.number(names, 0)} % 5, 0, -2)",
                lambda: f"{self.items(names, 1)}[:4]",
            )
            counter = self.pick(name, f"fixed_{name}")
            return [f"for {counter} in {items}:", *body(counter, in_loop=True), *otherwise()]

        def while_loop():
            loop = [f"while {name} < 3 and {test}:", f"    {name} += 1", *body(in_loop=True), *otherwise()]
            return [f"{name} = 0", *loop]

        return self.pick(
            lambda: [f"if {test}:", *body()],
            lambda: [f"if {test}:", *body(), "else:", *body()],
            lambda: [f"if rarely({test}):", *body(), "else:", *body()],
            both_arms_assign,
            leaving,
            leaving,
            for_loop,
            while_loop,
        )


def _indented(lines):
    return [f"    {line}" for line in lines]


def random_starts(seed):
    """Mostly small numbers, and some at the edge of a lane."""
    generator = random.Random(seed)
    numbers = [*range(-4, 10)] * 8 + [2**31 - 1, -(2**31), 46_341]
    return [generator.choices(numbers, k=3) for _ in range(100)]
