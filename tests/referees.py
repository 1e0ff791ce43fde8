"""The rules pages and metrics once more, as plainly as possible. Only the luck comes from a kernel's log."""

import itertools
from collections import Counter, deque
from functools import cache


def count_lead_changes(positions):
    leaders = [each.index(max(each)) for each in positions if each.count(max(each)) == 1]
    return sum(one != other for one, other in itertools.pairwise(leaders))


class Tuttugo:
    """Faces and colours are 0 to 4: red, blue, green, yellow, T."""

    def __init__(self, rules, rolls, picks):
        self.rules, self.rolls, self.picks = rules, deque(rolls), deque(picks)
        self.dd, self.seats = list(rules.stacks), range(rules.players)
        self.pot, self.roller, self.way, self.streak = 0, 0, 1, False
        self.out, self.positions, self.antes = Counter(), [], []

    def round_the_table(self):
        return [(self.roller + self.way * step) % len(self.dd) for step in range(1, len(self.dd) + 1)]

    def pay(self, seat, price):
        paid = min(price, self.dd[seat])
        self.dd[seat] -= paid
        return paid

    def take_pot(self, seat):
        self.out["largest_pot"] = max(self.out["largest_pot"], self.pot)
        if seat is not None:
            self.dd[seat], self.pot = self.dd[seat] + self.pot, 0

    def pick(self, seat):
        picker, colour = self.picks.popleft()
        assert picker == seat
        return colour

    def table_round(self):
        rules, face = self.rules, self.rolls.popleft()
        self.out.update(f"rounds_broke_{seat + 1}" for seat in self.seats if not self.dd[seat])
        full = face == 4 and (self.dd[self.roller] > 0 or rules.broke_tuttugo_counts)
        if self.dd[self.roller]:
            pickers = [seat for seat in self.round_the_table()[:-1] if self.dd[seat]][:3]
            owners = {0: self.roller} | {self.pick(seat): seat for seat in pickers}
            assert len(owners) == len(pickers) + 1
            self.pot += sum(self.pay(seat, rules.stake) for seat in pickers)
            self.take_pot(owners.get(face))
        elif face == 4:
            self.dd[self.roller] = sum(self.pay(seat, rules.steal) for seat in self.seats)
            self.out["steals"] += 1
        double = full and self.streak
        self.streak = full and not (double and rules.streak_resets)
        if full and not (double and rules.double_flips_twice):
            self.way = -self.way
            self.out["reversals"] += 1
        for seat in [seat for seat in self.round_the_table() if double and not self.dd[seat]]:
            if self.rolls.popleft() == 4:
                self.take_pot(seat)
                self.out["rescues"] += 1
                break

    def heads_up(self, roller, rival):
        rules, out, ante = self.rules, self.out, self.rules.first_ante
        start = self.dd[:]
        while len(self.positions) < rules.max_length:
            ante = min(ante, rules.ante_cap or ante, rules.total_dd)
            paid, mine, face = min(ante, self.dd[roller], self.dd[rival]), (0, self.pick(roller)), self.rolls.popleft()
            self.pot += self.pay(roller, paid) + self.pay(rival, paid)
            self.antes.append((paid, self.pot))
            self.take_pot(None if face == 4 else roller if face in mine else rival)
            self.positions.append(self.dd[:])
            out.update(["heads_up_rounds", *(f"rounds_out_{seat + 1}" for seat in self.seats if not start[seat])])
            out["ante_capped"] += paid < ante
            out["peak_ante"], out["peak_ante_paid"] = max(out["peak_ante"], ante), max(out["peak_ante_paid"], paid)
            if rules.total_dd in self.dd:
                winner = self.dd.index(rules.total_dd)
                out.update(heads_up=1, comeback=start[winner] < max(start))
                return winner
            roller, rival, ante = rival, roller, ante * rules.ante_factor + rules.ante_step
        return None

    def play(self):
        if len(self.dd) == 2:
            return self.heads_up(0, 1)
        while len(self.positions) < self.rules.max_length:
            self.table_round()
            self.positions.append(self.dd[:])
            holders = [seat for seat in self.round_the_table() if self.dd[seat]]
            if len(holders) == 2:
                return self.heads_up(*holders)
            if len(holders) == 1 and (self.rules.lone_holder_wins or not self.pot):
                return holders[0]
            self.roller = self.round_the_table()[0]
        return None

    def outcome(self):
        if (winner := self.play()) is None:
            return {"winners": 0, "length": self.rules.max_length}
        assert not self.rolls
        self.out.update(
            winners=1 << winner,
            length=len(self.positions),
            lead_changes=count_lead_changes(self.positions),
            first_broke_round=next(number for number, dd in enumerate(self.positions, 1) if 0 in dd),
            revived_winner=self.out[f"rounds_broke_{winner + 1}"] > 0,
        )
        return self.out


@cache
def _one_combination(chart, dice):
    shape, face = sorted(Counter(dice).values()), dice[0]
    if len(shape) == 1:
        single = {1: chart.single_one, 5: chart.single_five}.get(face, 0)
        return {
            1: single,
            3: chart.triples[face - 1],
            4: chart.four_of_a_kind,
            5: chart.five_of_a_kind,
            6: chart.six_of_a_kind,
        }.get(len(dice), 0)
    named = (
        ([1] * 6, chart.straight),
        ([2, 2, 2], chart.three_pairs),
        ([3, 3], chart.two_triples),
        ([2, 4], chart.four_and_pair),
    )
    return next((points for wanted, points in named if shape == wanted), 0)


@cache
def _partitions(dice):
    return list(_splits(dice)) if dice else [[]]


def _splits(dice):
    for parts in _partitions(dice[1:]):
        yield [dice[:1], *parts]
        yield from ([*parts[:n], dice[:1] + part, *parts[n + 1 :]] for n, part in enumerate(parts))


@cache
def _best_split(chart, kept, is_whole_toss):
    totals = [0]
    for parts in _partitions(kept):
        odd = [part for part in parts if not _one_combination(chart, part)]
        as_five = chart.combo_five and chart.single_five and is_whole_toss and odd in ([(2, 3)], [(1, 4)])
        if not odd or as_five:
            totals.append(sum(_one_combination(chart, part) for part in parts) + (chart.single_five if odd else 0))
    return max(totals)


@cache
def brute_keeps(chart, toss):
    """Each (dice, points) that a sorted toss offers, by trying every split of every subset."""
    subsets = {kept for size in range(1, len(toss) + 1) for kept in itertools.combinations(toss, size)}
    return {(len(kept), points) for kept in subsets if (points := _best_split(chart, kept, kept == toss))}


class FillOrBust:
    """Every seat plays threshold(bank_at, redraw_below). Cards are 0 to 4 for the special ones, then Bonus."""

    NAMES = ("no_dice", "fill", "must_bust", "vengeance", "double_trouble")

    def __init__(self, rules, cards, tosses, bank_at, redraw_below):
        self.rules, self.cards, self.tosses, self.limits = rules, deque(cards), deque(tosses), (bank_at, redraw_below)
        self.scores, self.out, self.turn, self.banked = list(rules.by_seat(rules.head_start)), Counter(), 0, []
        self.undrawn = Counter()
        self.deck = [*(getattr(rules, f"{name}_cards") for name in self.NAMES), *rules.bonus_counts]
        self.bonuses = [0, rules.fill_bonus, 0, 0, 0, *rules.bonus_values]
        if not any(self.deck):
            self.deck[5:], self.bonuses[5:] = [1], [0]

    @property
    def rival(self):
        return max(score for seat, score in enumerate(self.scores) if seat != self.seat)

    def stops(self, filled):
        rules, total = self.rules, self.scores[self.seat] + self.points
        if rules.ending == "rounds":
            if self.turn == rules.rounds * rules.players:
                return total > self.rival
        elif total >= rules.goal and total > self.rival:
            return True
        elif self.rival >= rules.goal:
            return False
        return self.points >= self.limits[filled]

    def bank(self, points):
        points = max(points, -self.scores[self.seat])
        self.scores[self.seat] += points
        self.out.update({"points": points, f"{self.card}_banked": points})
        self.banked[-1], self.points = self.banked[-1] + max(points, 0), 0

    def lose(self):
        self.out[f"{self.card}_lost"] += self.points

    def toss_for_fill(self, may_stop=False):
        dice = 6
        while dice:
            toss = self.tosses.popleft()
            assert len(toss) == dice
            self.out["tosses"] += 1
            if not (keeps := brute_keeps(self.rules.chart, tuple(sorted(toss)))):
                return "bust"
            dice, self.points = dice - max(keeps)[0], self.points + max(keeps)[1]
            if dice and may_stop and self.stops(False):
                return "stop"
        self.out["fills"] += 1
        return "fill"

    def draw(self):
        kind = self.cards.popleft()
        if self.rules.draw == "independent" or not self.undrawn.total():
            self.undrawn = Counter(dict(enumerate(self.deck)))
        assert self.undrawn[kind] > 0
        self.undrawn[kind] -= 1
        self.card = self.NAMES[kind] if kind < 5 else f"bonus_{kind - 4}"
        self.out.update(["cards", f"{self.card}_draws"])
        return kind

    def must_bust(self):
        carried, fills = self.points, 0
        while self.toss_for_fill() == "fill":
            fills += 1
        self.out["must_bust_filled"] += fills > 0
        if self.rules.must_bust_risks_carry and self.points == carried:
            return self.lose()
        return self.bank(-self.points if self.rules.must_bust_penalty else self.points)

    def reward(self, kind, leaders):
        rules = self.rules
        self.out[f"{self.card}_filled"] += 1
        self.points += self.bonuses[kind]
        if self.card == "vengeance":
            for seat in (seat for seat in leaders if seat != self.seat or rules.vengeance_hits_drawer):
                self.scores[seat] = max(self.scores[seat] - rules.vengeance_penalty, 0)
            self.out["vengeance_landed"] += 1
            self.bank(self.points)
        if self.card == "double_trouble":
            self.bank(2 * self.points)

    def play_turn(self):
        while True:
            kind, leaders = self.draw(), self.leaders()
            if self.card == "no_dice":
                return self.lose()
            if self.card == "must_bust":
                return self.must_bust()
            if self.card == "vengeance" and leaders == [self.seat]:
                continue
            self.out["vengeance_played"] += self.card == "vengeance"
            result = self.toss_for_fill(kind >= 5)
            if result == "fill" and self.card == "double_trouble":
                result = self.toss_for_fill()
            if result != "fill":
                return self.lose() if result == "bust" else self.bank(self.points)
            self.reward(kind, leaders)
            if self.rules.ending == "first_to_goal" and self.scores[self.seat] >= self.rules.goal:
                return None
            self.out.update(redraw_choices=int(self.points > 0), redraws=int(self.points > 0 and not self.stops(True)))
            if self.stops(True):
                return self.bank(self.points)

    def leaders(self):
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]

    def outcome(self):
        rules, positions, last = self.rules, [], None
        while self.turn != last:
            if self.turn == rules.max_length:
                return {"winners": 0, "length": rules.max_length}
            self.seat, self.turn, self.points = self.turn % rules.players, self.turn + 1, 0
            self.banked.append(0)
            self.play_turn()
            positions.append(self.scores[:])
            more = {"first_to_goal": 0, "show_down": rules.players - 1, "equal_turns": rules.players - 1 - self.seat}
            if rules.ending == "rounds":
                last = rules.rounds * rules.players
            else:
                last = (last or self.turn + more[rules.ending]) if max(self.scores) >= rules.goal else None
        assert not self.cards and not self.tosses
        halfway = next((each for each in positions if 2 * max(each) >= rules.goal), None)
        self.out.update(
            winners=sum(1 << seat for seat in self.leaders()),
            length=self.turn,
            lead_changes=count_lead_changes(positions),
            comeback=int(bool(halfway) and any(halfway[seat] < max(halfway) for seat in self.leaders())),
            margin=max(self.scores) - sorted(self.scores)[-2],
            blank_turns=self.banked.count(0),
        )
        return self.out
