"""The referees' own tables, on which they run house rules as plain Python. They share nothing with the package's."""

import inspect
from collections import Counter
from types import SimpleNamespace

from tuttugo_sim.games.tuttugo import BOX, POT


class House:
    """The house rules of one game. `draws` gives the numbers of `random()`."""

    def __init__(self, rules, players, draws):
        self.rules, self.draws = rules, draws
        self.memories = [
            SimpleNamespace(
                **dict.fromkeys(rule.memory.single, 0),
                **{name: dict.fromkeys(range(1, players + 1), 0) for name in rule.memory.per_seat},
            )
            for rule in rules
        ]

    def has(self, moment):
        return any(moment in rule.functions for rule in self.rules)

    def call(self, moment, table):
        table.random = self.draws.__next__
        for rule, table.memory in zip(self.rules, self.memories, strict=True):
            if function := rule.functions.get(moment):
                names = list(inspect.signature(function).parameters)[1:]
                function(table, *(rule.parameters[name] for name in names))

    def columns(self):
        found = Counter()
        for rule, memory in zip(self.rules, self.memories, strict=True):
            for name, value in vars(memory).items():
                by_seat = value.items() if isinstance(value, dict) else [("", value)]
                found.update({f"{rule.name}_{name}_{seat}".rstrip("_"): int(each) for seat, each in by_seat})
        return found


class TuttugoTable:
    """One round's. The referee reads `price`, `next_roller` and `finished` back."""

    def __init__(self, game, price):
        self.game, self.price, self.face, self.taker = game, price, -1, 0
        self.next_roller = self.finished = None
        self.players, self.seats = len(game.dd), range(1, len(game.dd) + 1)
        self.round, self.roller, self.heads_up = len(game.positions) + 1, game.roller + 1, game.is_heads_up

    direction = property(lambda self: self.game.direction)
    pot = property(lambda self: self.game.pot)
    richest = property(lambda self: max(self.game.round_the_table(), key=self.game.dd.__getitem__) + 1)
    poorest = property(lambda self: min(self.game.round_the_table(), key=self.game.dd.__getitem__) + 1)

    def dd(self, seat):
        return self.game.dd[seat - 1]

    def is_out(self, seat):
        return seat - 1 in self.game.knocked_out

    def move(self, source, target, dd):
        if target in self.seats and self.is_out(target):
            return 0
        if source == POT:
            dd = min(dd, self.pot)
            self.game.pot -= dd
        elif source != BOX:
            dd = self.game.pay(source - 1, dd)
        if target == POT:
            self.game.pot += dd
        elif target != BOX:
            self.game.dd[target - 1] += dd
        return dd

    def set_price(self, dd):
        self.price = dd

    def set_roller(self, seat):
        self.next_roller = seat - 1

    def knock_out(self, seat):
        if len(self.game.round_the_table()) > 1:
            self.move(seat, POT, self.dd(seat))
            self.game.knocked_out.add(seat - 1)

    def finish(self, seat=None):
        self.finished = [seat - 1] if seat else []


class CutOff(Exception):
    """With a reason, it came in mid-toss, and the kernel may have played that toss out."""


class FillOrBustTable:
    """One moment's. The referee reads `calls_off` back."""

    def __init__(self, game, moment, toss):
        self.game, self.moment, self.toss, self.calls_off = game, moment, toss, False
        self.players, self.seats = len(game.scores), range(1, len(game.scores) + 1)
        self.turn, self.seat, self.goal, self.banked = game.turn, game.seat + 1, game.rules.goal, game.banked[-1]
        self.from_the_next = [*self.seats[self.seat :], *self.seats[: self.seat]]
        self.check_limit()

    turn_points = property(lambda self: self.game.points)
    leader = property(lambda self: max(self.from_the_next, key=self.score))
    trailer = property(lambda self: min(self.from_the_next, key=self.score))

    def check_limit(self):
        if max(self.game.points, *map(abs, self.game.scores)) > 10**15:
            raise CutOff(self.moment)

    def card_is(self, name):
        return bool(self.game.card) and self.game.is_called(self.game.card, name)

    def score(self, seat):
        return self.game.scores[seat - 1]

    def add_score(self, seat, points):
        change = self.game.add_score(seat - 1, points)
        self.check_limit()
        return change

    def add_turn_points(self, points):
        self.game.points = 0 if self.moment == "after_turn" else max(self.game.points + points, 0)
        self.check_limit()

    def bust(self):
        self.calls_off = True

    skip_turn = bust

    def finish(self, seat=None):
        self.game.finished = [seat - 1] if seat else []
