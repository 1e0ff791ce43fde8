"""The rules pages and metrics once more, as plainly as possible. Only the luck comes from a kernel's log."""

import itertools
from collections import Counter, deque
from functools import cache
from types import SimpleNamespace

from house_tables import CutOff, FillOrBustTable, TuttugoTable


def count_lead_changes(positions):
    leaders = [each.index(max(each)) for each in positions if each.count(max(each)) == 1]
    return sum(one != other for one, other in itertools.pairwise(leaders))


class Tuttugo:
    """Faces and colours are 0 to 4: red, blue, green, yellow, T."""

    def __init__(self, rules, rolls, picks, house):
        self.rules, self.rolls, self.picks, self.house = rules, deque(rolls), deque(picks), house
        self.dd, self.seats, self.gone = list(rules.stacks), range(rules.players), set()
        self.pot, self.roller, self.way, self.streak, self.is_heads_up = 0, 0, 1, False, False
        self.out, self.positions, self.antes = Counter(), [], []

    def round_the_table(self):
        seats = [(self.roller + self.way * step) % len(self.dd) for step in range(1, len(self.dd) + 1)]
        return [seat for seat in seats if seat not in self.gone]

    def pay(self, seat, price):
        paid = min(price, self.dd[seat])
        self.dd[seat] -= paid
        return paid

    def take_pot(self, seat):
        self.out["largest_pot"] = max(self.out["largest_pot"], self.pot)
        if seat is not None:
            self.dd[seat], self.pot, self.table.taker = self.dd[seat] + self.pot, 0, seat + 1

    def roll(self):
        return self.rolls.popleft()

    def pick(self, seat):
        picker, colour = self.picks.popleft()
        assert picker == seat
        return colour

    def moment(self, name):
        if self.house.has(name):
            self.house.call(name, self.table)
            self.take_pot(None)

    def begin_round(self, price):
        self.table = TuttugoTable(self, price)
        self.moment("before_round")
        self.out.update(f"rounds_out_{seat + 1}" for seat in self.gone)
        self.table.face = self.roll()
        return self.table.price, self.table.face

    def end_round(self):
        """The winners, if a house rule has ended the game."""
        self.moment("after_round")
        self.positions.append(self.dd[:])
        left = self.round_the_table()
        if self.table.finished is not None:
            return self.table.finished or [seat for seat in left if self.dd[seat] == max(self.dd)]
        return left if len(left) == 1 else []

    def pass_die(self, among):
        self.roller = self.table.next_roller if self.table.next_roller in among else among[0]

    def table_round(self):
        rules, (price, face) = self.rules, self.begin_round(self.rules.stake)
        self.out.update(f"rounds_broke_{seat + 1}" for seat in self.round_the_table() if not self.dd[seat])
        full = face == 4 and (self.dd[self.roller] > 0 or rules.broke_tuttugo_counts)
        if self.dd[self.roller]:
            pickers = [seat for seat in self.round_the_table()[:-1] if self.dd[seat]][:3]
            owners = {0: self.roller} | {self.pick(seat): seat for seat in pickers}
            assert len(owners) == len(pickers) + 1
            self.pot += sum(self.pay(seat, price) for seat in pickers)
            self.take_pot(owners.get(face))
        elif face == 4:
            self.moment("steal")
            if not self.house.has("steal"):
                self.dd[self.roller] = sum(self.pay(seat, rules.steal) for seat in self.seats)
            self.out["steals"] += 1
        double = full and self.streak
        self.streak = full and not (double and rules.streak_resets)
        if full and not (double and rules.double_flips_twice):
            self.way = -self.way
            self.out["reversals"] += 1
        for seat in [seat for seat in self.round_the_table() if double and not self.dd[seat]]:
            if self.roll() == 4:
                self.take_pot(seat)
                self.out["rescues"] += 1
                break

    def heads_up(self, finalists):
        rules, out, ante = self.rules, self.out, self.rules.first_ante
        self.gone, self.way, self.is_heads_up, start = set(self.seats) - set(finalists), 1, True, self.dd[:]
        while len(self.positions) < rules.max_length:
            ante = min(ante, rules.ante_cap or ante, sum(self.dd) + self.pot)
            (called, face), (rival, roller) = self.begin_round(ante), self.round_the_table()
            paid, mine = min(called, self.dd[roller], self.dd[rival]), (0, self.pick(roller))
            self.pot += self.pay(roller, paid) + self.pay(rival, paid)
            self.antes.append((paid, self.pot))
            self.take_pot(None if face == 4 else roller if face in mine else rival)
            out.update(heads_up_rounds=1, ante_capped=paid < called)
            out["peak_ante"], out["peak_ante_paid"] = max(out["peak_ante"], called), max(out["peak_ante_paid"], paid)
            if winners := self.end_round() or [
                seat for seat in finalists if self.dd[seat] == sum(self.dd) + self.pot > 0
            ]:
                is_level = start.count(max(start)) > 1
                out.update(heads_up=1, comeback=not is_level and start.index(max(start)) not in winners)
                return winners
            self.pass_die([rival, roller])
            ante = ante * rules.ante_factor + rules.ante_step
        return []

    def play(self):
        if len(self.dd) == 2:
            return self.heads_up([0, 1])
        while len(self.positions) < self.rules.max_length:
            self.table_round()
            if winners := self.end_round():
                return winners
            holders = [seat for seat in self.round_the_table() if self.dd[seat]]
            if len(holders) == 2:
                self.pass_die(holders)
                return self.heads_up(holders)
            if len(holders) == 1 and (self.rules.lone_holder_wins or not self.pot):
                return holders
            self.pass_die(self.round_the_table())
        return []

    def outcome(self):
        if not (winners := self.play()):
            return {"winners": 0, "length": self.rules.max_length}
        assert not self.rolls
        self.out.update(
            self.house.columns(),
            winners=sum(1 << seat for seat in winners),
            length=len(self.positions),
            lead_changes=count_lead_changes(self.positions),
            first_broke_round=next((number for number, dd in enumerate(self.positions, 1) if 0 in dd), 0),
            revived_winner=any(self.out[f"rounds_broke_{seat + 1}"] for seat in winners),
        )
        return self.out


@cache
def _fits(pattern, dice):
    """Whether some order of the dice gives each digit its face, and each letter a face of its own."""
    for order in set(itertools.permutations(dice)) if len(pattern) == len(dice) else ():
        pairs = set(zip(pattern, order, strict=True))
        if len(pairs) == len(set(pattern)) == len(set(dice)) and all(a.isalpha() or int(a) == b for a, b in pairs):
            return True
    return False


@cache
def _one_combination(chart, dice):
    shape, face = sorted(Counter(dice).values()), dice[0]
    ways = [points for pattern, points in chart.combinations if _fits(pattern, dice)]
    if len(shape) == 1:
        single, triple = {1: chart.single_one, 5: chart.single_five}.get(face, 0), chart.triples[face - 1]
        flat = [single, 0, triple, chart.four_of_a_kind, chart.five_of_a_kind, chart.six_of_a_kind]
        ways += [flat[len(dice) - 1], [0, 0, 0, *chart.triple_multiples][len(dice) - 1] * triple]
    named = (
        ([1] * 6, chart.straight),
        ([2, 2, 2], chart.three_pairs),
        ([3, 3], chart.two_triples),
        ([2, 4], chart.four_and_pair),
    )
    return max([0, *ways, *(points for wanted, points in named if shape == wanted)])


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
    keeps = {(len(kept), points) for kept in subsets if (points := _best_split(chart, kept, kept == toss))}
    return keeps or ({(len(toss), chart.no_score_toss)} if chart.no_score_toss and len(toss) == chart.dice else set())


SORTS = ("no_dice", "fill", "must_bust", "vengeance", "double_trouble", "bonus", "own")


def cards_in(rules):
    """By name, from the keys alone."""
    plain = {"barred_to_leader": False, "optional": False, "task": "fill", "fills": 1, "dice": rules.dice}
    plain |= {"may_stop": True, "keep_all": False, "dice_score": True, "on_bust": "lose", "bonus": 0, "multiplier": 1}
    plain |= {"leader_loses": 0, "steals": False, "then": "choose"}
    must = {"may_stop": False}
    printed = {
        "no_dice": {"task": "bust"},
        "fill": must | {"bonus": rules.fill_bonus},
        "must_bust": must
        | {"task": "until_bust", "keep_all": True, "on_bust": "subtract" if rules.must_bust_penalty else "bank"},
        "vengeance": must
        | {"barred_to_leader": True, "optional": True, "leader_loses": rules.vengeance_penalty, "then": "bank"},
        "double_trouble": must | {"fills": 2, "multiplier": 2, "then": "bank"},
    }
    cards = {name: row | {"count": rules.value(f"{name}_cards"), "sort": name} for name, row in printed.items()}
    for number, (bonus, count) in enumerate(zip(rules.bonus_values, rules.bonus_counts, strict=True), 1):
        cards[f"bonus_{number}"] = {"bonus": bonus, "count": count, "sort": "bonus"}
    cards = cards if rules.printed_cards else {}
    for name, given in rules.nested()["cards"].items():
        cards[name] = printed.get(given.get("like"), {}) | given | {"sort": "own"}
    cards = {name: row for name, row in cards.items() if row["count"]} or {"bonus_1": {"count": 1, "sort": "bonus"}}
    return {name: SimpleNamespace(name=name, **plain | row) for name, row in cards.items()}


def threshold(bank_at, redraw_below):
    def stop(view):
        enough = view.turn_points >= (redraw_below if view.filled else bank_at)
        return view.would_win or (enough and not view.must_chase)

    return {"stop": stop}


class FillOrBust:
    """Every seat plays `decisions`, which are a policy's functions as plain Python. `draws` are the cards' names."""

    def __init__(self, rules, draws, tosses, decisions, house):
        self.house, self.finished = house, None
        self.rules, self.draws, self.tosses, self.decisions = rules, deque(draws), deque(tosses), decisions
        self.scores, self.out, self.turn, self.banked = list(rules.by_seat(rules.head_start)), Counter(), 0, []
        self.cards, self.streaks, self.winners = cards_in(rules), [0] * rules.players, []
        self.shuffle()

    def shuffle(self):
        self.undrawn = Counter({name: card.count for name, card in self.cards.items()})

    def moment(self, name, toss=()):
        """Whether a house rule has called the toss or the turn off."""
        if not self.house.has(name):
            return False
        self.house.call(name, table := FillOrBustTable(self, name, toss))
        return table.calls_off

    def is_called(self, card, name):
        return name in (card.name, *(("bonus", f"bonus_{card.bonus}") if card.sort == "bonus" else ()))

    def view(self, dice, toss=(), keeps=()):
        rules, score = self.rules, self.scores[self.seat]
        rival = max(score for seat, score in enumerate(self.scores) if seat != self.seat)
        total, left = score + self.points, [self.cards[name] for name in self.undrawn.elements()]
        if rules.ending == "rounds":
            closes = rival_closes = self.turn == rules.rounds * rules.players
        else:
            closes, rival_closes = total >= rules.goal, rival >= rules.goal
        return SimpleNamespace(
            turn_points=self.points,
            filled=not dice,
            dice_left=dice or rules.dice,
            card=SORTS.index(self.card.sort),
            bonus=self.card.bonus,
            score=score,
            best_rival=rival,
            scores=self.scores,
            would_win=closes and total > rival,
            must_chase=rival_closes and not (closes and total > rival),
            seat=self.seat + 1,
            turn=self.turn,
            undrawn=[sum(card.sort == sort for card in left) for sort in SORTS[:6]],
            cards_left=len(left),
            undrawn_bonus_points=sum(card.bonus for card in left if card.sort == "bonus"),
            toss=toss,
            keep_dice=[dice for dice, _ in keeps],
            keep_points=[points for _, points in keeps],
            card_is=lambda name: self.is_called(self.card, name),
            undrawn_of=lambda name: sum(self.is_called(card, name) for card in left),
        )

    def stops(self, dice):
        minimum = max(self.rules.bank_minimum, self.rules.opening_minimum * (self.scores[self.seat] <= 0))
        if 0 < self.points < minimum:
            return False
        stops = self.decisions["stop"](self.view(dice))
        if self.points and not dice:
            self.out.update(redraw_choices=1, redraws=int(not stops))
        return stops

    def add_score(self, seat, points):
        change = points if self.rules.negative_scores else max(points, -self.scores[seat])
        self.scores[seat] += change
        return change

    def bank(self, points):
        points = self.add_score(self.seat, points)
        self.out.update({"points": points, f"{self.card.name}_banked": points})
        self.banked[-1], self.points = self.banked[-1] + max(points, 0), 0

    def use_luck(self, luck):
        """A turn that is still going after 100,000 tosses and draws is cut off, and the log ends there."""
        if self.points > 10**15 or max(map(abs, self.scores)) > 10**15 or not luck:
            raise CutOff
        return luck.popleft()

    def next_toss(self, dice):
        return self.use_luck(self.tosses)

    def next_card(self):
        return self.use_luck(self.draws)

    def keeps_in(self, toss, held):
        if self.card.task == "straight":
            return [(dice, 0) for dice in range(len(set(toss) - held), 0, -1)]
        keeps = sorted(brute_keeps(self.rules.chart, tuple(sorted(toss))), reverse=True)
        return [(dice, points * self.card.dice_score) for dice, points in keeps]

    def toss_for_fill(self, is_last):
        dice, held = self.card.dice, set()
        while dice:
            toss = self.next_toss(dice)
            assert len(toss) == dice
            self.out["tosses"] += 1
            if self.moment("after_toss", toss) or not (keeps := self.keeps_in(toss, held)):
                return "bust"
            chooses = "keep" in self.decisions and not self.card.keep_all
            kept, points = keeps[self.decisions["keep"](self.view(dice, toss, keeps)) if chooses else 0]
            held.update(sorted(set(toss) - held)[-kept:])
            dice, self.points, self.has_kept = dice - kept, self.points + points, True
            self.out["fills"] += not dice
            if not dice and self.card.task == "until_bust" and not self.has_filled:
                self.has_filled = True
                self.out[f"{self.card.name}_filled"] += 1
            if (dice or not is_last) and self.card.may_stop and self.stops(dice or self.card.dice):
                return "stop"
        return "fill"

    def work_on_task(self):
        card, self.has_kept, self.has_filled = self.card, False, False
        if card.task in ("bust", "gift"):
            return "bust" if card.task == "bust" else "fill"
        needed = None if card.task == "until_bust" else card.fills
        made, result = 0, "fill"
        while result == "fill" and made != needed:
            made += 1
            result = self.toss_for_fill(made == needed)
        return result

    def draw(self):
        self.card = self.cards[self.next_card()]
        assert self.undrawn[self.card.name] > 0
        self.undrawn[self.card.name] -= self.rules.draw == "deck"
        if not self.undrawn.total():
            self.shuffle()
        self.out.update(["cards", f"{self.card.name}_draws"])

    def is_played(self):
        if self.card.barred_to_leader and self.leaders() == [self.seat]:
            return False
        asks = self.card.optional and "vengeance" in self.decisions
        return self.decisions["vengeance"](self.view(self.card.dice)) if asks else True

    def bust(self):
        self.moment("on_bust")
        at_risk = self.rules.must_bust_risks_carry and self.card.task == "until_bust" and not self.has_kept
        if at_risk or self.card.on_bust == "lose":
            self.out[f"{self.card.name}_lost"] += self.points
        else:
            self.bank(self.points if self.card.on_bust == "bank" else -self.points)

    def reward(self):
        card = self.card
        self.out[f"{card.name}_filled"] += 1
        self.out["vengeance_landed"] += card.name == "vengeance"
        self.points = max(0, self.points + card.bonus) * card.multiplier
        for seat in self.leaders():
            if seat != self.seat or self.rules.vengeance_hits_drawer:
                self.points -= self.add_score(seat, -card.leader_loses) * card.steals

    def play_turn(self):
        rules = self.rules
        while True:
            self.draw()
            if not self.is_played():
                continue
            self.out["vengeance_played"] += self.card.name == "vengeance"
            if (result := self.work_on_task()) != "fill":
                return self.bust() if result == "bust" else self.bank(self.points)
            self.reward()
            self.moment("on_success")
            then = "draw" if rules.must_redraw and self.card.then == "choose" else self.card.then
            if then == "win":
                return self.winners.append(self.seat)
            if then in ("bank", "end"):
                self.bank(self.points)
                if then == "end" or (rules.ending == "first_to_goal" and self.scores[self.seat] >= rules.goal):
                    return None
            if then != "draw" and self.stops(0):
                return self.bank(self.points)

    def follow_streak(self):
        self.streaks[self.seat] = 0 if self.banked[-1] else self.streaks[self.seat] + 1
        if self.streaks[self.seat] == self.rules.bust_streak > 0:
            self.streaks[self.seat] = 0
            self.out["points"] += self.add_score(self.seat, -self.rules.bust_streak_penalty)

    def leaders(self):
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]

    def play(self):
        """Returns the scores after each turn."""
        rules, positions, last = self.rules, [], None
        while self.turn != last and not self.winners:
            if self.turn == rules.max_length:
                raise CutOff
            self.seat, self.turn, self.points = self.turn % rules.players, self.turn + 1, 0
            self.banked.append(0)
            self.card = None
            if not self.moment("before_turn"):
                self.play_turn()
            if max(*map(abs, self.scores), self.points * len(self.winners)) > 10**15:
                raise CutOff
            if not self.winners:
                self.follow_streak()
                self.points = 0
                self.moment("after_turn")
            if self.finished is not None:
                self.winners = self.finished or self.leaders()
            positions.append(self.scores[:])
            more = {"first_to_goal": 0, "show_down": rules.players - 1, "equal_turns": rules.players - 1 - self.seat}
            if rules.ending == "rounds":
                last = rules.rounds * rules.players
            else:
                last = (last or self.turn + more[rules.ending]) if max(self.scores) >= rules.goal else None
        return positions

    def outcome(self):
        try:
            positions = self.play()
        except CutOff as cut:
            assert cut.args or not (self.draws or self.tosses)
            return {"winners": 0, "length": self.turn}
        assert not self.draws and not self.tosses
        winners, halfway = self.winners or self.leaders(), [p for p in positions if 2 * max(p) >= self.rules.goal]
        self.out.update(
            self.house.columns(),
            winners=sum(1 << seat for seat in winners),
            length=self.turn,
            lead_changes=count_lead_changes(positions),
            comeback=int(bool(halfway) and any(halfway[0][seat] < max(halfway[0]) for seat in winners)),
            margin=self.scores[winners[0]] - max(s for seat, s in enumerate(self.scores) if seat != winners[0]),
            blank_turns=self.banked.count(0),
        )
        self.out.update({f"score_{seat}": score for seat, score in enumerate(self.scores, 1)})
        return self.out
