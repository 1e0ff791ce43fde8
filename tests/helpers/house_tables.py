"""The referees' own tables, on which they run house rules as plain Python. They share nothing with the package's."""

import inspect
from collections import Counter, deque
from types import SimpleNamespace

from tuttugo_sim.games.tuttugo import BOX, POT


class House:
    """The house rules of one game. `draws` gives the numbers of `random()`, and `answers` each seat and its answer."""

    def __init__(self, rules, players, draws, answers):
        self.rules, self.draws, self.answers = rules, draws, deque(answers)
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
        table.random, table.house = self.draws.__next__, self
        for rule, table.memory in zip(self.rules, self.memories, strict=True):
            if moment == "after_draw" and table.calls_off:
                break
            if function := rule.functions.get(moment):
                names = list(inspect.signature(function).parameters)[1:]
                function(table, *(rule.parameters[name] for name in names))

    def shared_memory(self):
        """As a policy sees it."""
        pairs = zip(self.rules, self.memories, strict=True)
        return SimpleNamespace(
            **{f"{rule.name}_{name}": each for rule, its in pairs for name, each in vars(its).items()}
        )

    def columns(self):
        found = Counter()
        for rule, memory in zip(self.rules, self.memories, strict=True):
            for name, value in vars(memory).items():
                by_seat = value.items() if isinstance(value, dict) else [("", value)]
                found.update({f"{rule.name}_{name}_{seat}".rstrip("_"): int(each) for seat, each in by_seat})
        return found


class Table:
    """Takes each answer from the kernel's log, and holds it to the seat's policy if the referee has that."""

    def choose(self, seat, decision, options):
        options = list(options)
        if len(options) == 1:
            return options[0]
        if not self.house.answers:
            raise CutOff
        asked, answer = self.house.answers.popleft()
        assert asked == seat and answer in options
        if decision in self.game.decisions:
            view = self.view(seat)
            view.options, view.memory = options, self.house.shared_memory()
            assert self.game.decisions[decision](view) == answer
        return answer

    choose_seat = choose

    def ask(self, seat, decision):
        return bool(self.choose(seat, decision, (0, 1)))

    def side(self, sides):
        return int(self.random() * sides)


class TuttugoTable(Table):
    """One round's. The referee reads `price`, `next_roller` and `finished` back."""

    def __init__(self, game, price):
        self.game, self.price, self.face, self.taker = game, price, -1, 0
        self.next_roller = self.finished = None
        self.owners = {}  # by colour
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
        in_the_game = sum(self.game.dd) + self.game.pot
        self.game.row["from_box"] = max(self.game.row["from_box"], in_the_game - sum(self.game.rules.stacks))
        return dd

    def view(self, seat):
        facts = {name: getattr(self, name) for name in ("pot", "face", "roller", "direction", "heads_up")}
        return SimpleNamespace(seat=seat, stack=self.dd(seat), stacks=self.game.dd, free=(), **facts)

    def holder_of(self, face):
        return self.owners.get(face, -1) + 1

    def reroll(self):
        sides = [face for face, number in enumerate(self.game.rules.die.faces) for _ in range(number)]
        self.face = sides[self.side(len(sides))]

    def set_face(self, face):
        self.face = face

    def set_price(self, dd):
        self.price = dd

    def set_roller(self, seat):
        self.next_roller = seat - 1

    def knock_out(self, seat):
        if len(self.game.round_the_table()) > 1:
            self.move(seat, POT, self.dd(seat))
            self.game.knocked_out.add(seat - 1)

    def finish(self, *seats):
        self.finished = sorted({seat - 1 for seat in seats})


class CutOff(Exception):
    """With a reason, it came in mid-toss, and the kernel may have played that toss out."""


class FillOrBustTable(Table):
    """One moment's. The referee reads `calls_off`, `toss`, `first_dice` and `stops` back."""

    def __init__(self, game, moment, toss):
        self.game, self.moment, self.toss, self.calls_off = game, moment, toss, False
        self.players, self.seats = len(game.scores), range(1, len(game.scores) + 1)
        self.turn, self.seat, self.goal, self.banked = game.turn, game.seat + 1, game.rules.goal, game.banked[-1]
        self.from_the_next = [*self.seats[self.seat :], *self.seats[: self.seat]]
        self.first_dice = self.stops = None
        self.dice_left = game.dice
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

    skip_turn = redraw = bust

    @property
    def is_bust(self):
        return self.moment == "after_toss" and (self.calls_off or not self.game.keeps_in(self.toss))

    def reroll(self):
        self.toss = tuple(1 + self.side(6) for _ in self.toss)
        self.game.row["tosses"] += 1

    def set_die(self, place, face):
        faces = list(self.toss)
        faces[place] = face
        self.toss = tuple(faces)

    def set_dice(self, dice):
        self.first_dice = dice

    def forbid_stop(self):
        self.stops = False

    def force_stop(self):
        self.stops = True

    def view(self, seat):
        return self.game.view(self.dice_left, self.toss, seat=seat - 1)

    def finish(self, *seats):
        self.game.finished = sorted({seat - 1 for seat in seats})
