"""Generated games mean the same in lanes, in a replay and as plain Python."""

import re

import pytest
from random_steps import ERRORS, SIZE, TABLE, Writer
from small_games import class_in, game_file, replay_lines, tried_like

import tuttugo_sim as ts

MEMBERS = f"""
size = ts.key({SIZE}, "size")
a = ts.field("a")
b = ts.field("b")
c = ts.count("c")
flag = ts.field("flag")
items = ts.row({SIZE}, "items")
deck = ts.row(3, "deck")
coins = ts.per_seat("coins")

def set_up(self):
    self.deck[:] = [900, 0, 50]

def play_turn(self):
    self.a, self.b = self.roll(14) - 5, self.roll(14) - 5
    self.flag = self.ask(self.seat, "go") and self.choose(self.seat, "pick", (0, 1))
    rule(self)
    self.score[self.seat] += (self.a + self.b + self.c + sum(self.items)) % 7
    self.c %= 1000
    self.items[:] = [item % 50 - 9 for item in self.items]
    if self.turn == 6:
        self.finish()
"""
HELPERS = f"""
TABLE = np.array({TABLE})

def rarely(truth):
    return truth

@Mine.policy("go")
def mixed(view):
    return sum(view.score) % 2 == 0

@mixed.decides("pick")
def pick(view):
    return view.options[view.turn % len(view.options)]

"""


class GameWriter(Writer):
    """Adds all that an own game can do."""

    def seat(self, names, depth):
        def any_seat():
            return f"{self.number(names, depth)} % game.players + 1"

        return self.pick(
            "game.seat", "game.next_seat(game.seat)", lambda: f"game.previous_seat({any_seat()})", any_seat
        )

    def index(self, names, depth):
        """Never out of range, or few games would reach their end."""
        return self.pick(f"{self.number(names, depth)} % 10 - 5", "-1", "2")

    def number(self, names, depth):
        if depth <= 0 or self.random.random() < 0.75:
            return super().number(names, depth)

        def seat():
            return self.seat(names, depth - 1)

        text = self.pick(
            lambda: f"game.roll({self.number(names, depth - 1)} % 6 + 1)",
            lambda: f"game.ask({seat()}, 'go')",
            lambda: f"game.choose({seat()}, 'pick', {self.items(names, depth - 1)}[:9] or [0])",
            lambda: f"game.choose({seat()}, 'step', range(game.a % 3, 7, 2))",
            lambda: f"game.choose_seat({seat()}, 'who', [each for each in game.seats if not game.is_out(each)])",
            lambda: f"game.{self.pick('score', 'coins')}[{seat()}]",
            lambda: f"{self.pick('max', 'min', 'sum')}(game.{self.pick('score', 'coins')})",
            lambda: f"game.is_out({seat()})",
            "game.draw(game.deck)",
            "game.turn",
        )
        return f"({text})"

    def simple(self, names):
        if self.random.random() < 0.7:
            return super().simple(names)
        return self.pick(
            lambda: f"game.coins[{self.seat(names, 1)}] {self.pick('=', '+=', '-=')} {self.number(names, 2)} % 99",
            lambda: f"game.set_next({self.seat(names, 1)})",
            lambda: f"if game.roll(9) == 1: game.knock_out({self.seat(names, 1)})",
            lambda: f"if game.roll(30) == 1: game.finish({self.seat(names, 1)}, {self.seat(names, 0)})",
            lambda: f"game.say('{{}} and {{}}', {self.number(names, 1)}, {self.items(names, 1)})",
        )


def generated_game(seed):
    source = GameWriter(seed).source().replace("game.setup.size", "game.size").replace("game.setup.table", "TABLE")
    source = re.sub(r"if (.*) and game.a == 7:", r"if \1 and game.a == 7 and game.roll(50) == 1:", source)
    return game_file(MEMBERS, HELPERS + source)


SEEDS = [pytest.param(seed, marks=pytest.mark.slow) for seed in (0, 3, 4, 6)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_game_means_what_it_says(seed):
    file = generated_game(seed)
    rules = {"players": 2 + seed % 4}
    keys = {"rules": rules, "policies": ["mixed(mistakes=0.2)"], "seed": seed}
    ended = []
    for number in range(30):
        try:
            lines = replay_lines(file, game=number, **keys)
        except ts.PolicyError as failure:
            lines = failure.story.splitlines()[1:]
            with pytest.raises(ERRORS):
                tried_like(class_in(file), lines, rules)
            continue
        assert tried_like(class_in(file), lines, rules) == lines
        if len(ended) == number:
            ended.append(lines)

    if ended:
        outcomes = ts.run(file, games=len(ended), **keys).outcomes()
        for lines, outcome in zip(ended, outcomes.itertuples(), strict=True):
            assert f" after {outcome.length} turn" in lines[-1]
            assert outcome.c == last_told("C", lines)
            assert outcome.score_2 == last_told("Points, seat 2", lines)


def last_told(label, lines):
    told = [line for line in lines if line.startswith(f"  {label}: ")]
    return int(told[-1].partition(":")[2].rstrip(".")) if told else 0
