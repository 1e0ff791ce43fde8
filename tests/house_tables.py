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

    direction = property(lambda self: self.game.way)
    pot = property(lambda self: self.game.pot)
    richest = property(lambda self: max(self.game.round_the_table(), key=self.game.dd.__getitem__) + 1)
    poorest = property(lambda self: min(self.game.round_the_table(), key=self.game.dd.__getitem__) + 1)

    def dd(self, seat):
        return self.game.dd[seat - 1]

    def is_out(self, seat):
        return seat - 1 in self.game.gone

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
            self.game.gone.add(seat - 1)

    def finish(self, seat=None):
        self.finished = [seat - 1] if seat else []
