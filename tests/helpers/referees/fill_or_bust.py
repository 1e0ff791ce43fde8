"""The referee of Fill or Bust."""

from collections import Counter, deque
from types import SimpleNamespace

from house_tables import CutOff, FillOrBustTable

from referees import count_lead_changes
from referees.scoring import brute_keeps

SORTS = ("no_dice", "fill", "must_bust", "vengeance", "double_trouble", "bonus", "own")


def cards_in(rules):
    """The deck's cards by name, worked out from the keys alone."""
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
    """The decisions of the built-in policy of that name."""

    def stop(view):
        enough = view.turn_points >= (redraw_below if view.filled else bank_at)
        return view.would_win or (enough and not view.must_chase)

    return {"stop": stop}


class FillOrBustReferee:
    """Plays one game on the given cards, by name, and tosses. Every seat has the same `decisions`, in plain Python."""

    def __init__(self, rules, draws, tosses, decisions, house):
        self.rules = rules
        self.draws = deque(draws)
        self.tosses = deque(tosses)
        self.decisions = decisions
        self.house = house
        self.cards = cards_in(rules)

        self.scores = list(rules.by_seat(rules.head_start))
        self.streaks = [0] * rules.players
        self.turn = self.dice = 0
        self.winners = []
        self.finished = None  # the winners that a house rule names, or [] for the leaders
        self.shuffle()

        self.row = Counter()  # the outcome, by column
        self.banked = []  # in each turn

    def shuffle(self):
        self.undrawn = Counter({name: card.count for name, card in self.cards.items()})

    def moment(self, name, toss=()):
        """The table as the house rules leave it."""
        if not self.house.has(name):
            return SimpleNamespace(calls_off=False, toss=toss, first_dice=None, stops=None)
        table = FillOrBustTable(self, name, toss)
        self.house.call(name, table)
        return table

    def is_called(self, card, name):
        return bool(card) and name in (card.name, *(("bonus", f"bonus_{card.bonus}") if card.sort == "bonus" else ()))

    def view(self, dice, toss=(), keeps=(), seat=None):
        """What a policy sees, with so many dice to toss."""
        rules = self.rules
        seat = self.seat if seat is None else seat
        score = self.scores[seat]
        rival = max(score for other, score in enumerate(self.scores) if other != seat)
        total = score + self.points * (seat == self.seat)
        left = [self.cards[name] for name in self.undrawn.elements()]
        if rules.ending == "rounds":
            closes = rival_closes = self.turn == rules.rounds * rules.players
        else:
            closes, rival_closes = total >= rules.goal, rival >= rules.goal
        return SimpleNamespace(
            turn_points=self.points,
            filled=not dice,
            dice_left=dice or rules.dice,
            card=SORTS.index(self.card.sort) if self.card else -1,
            bonus=self.card.bonus if self.card else 0,
            score=score,
            best_rival=rival,
            scores=self.scores,
            would_win=closes and total > rival,
            must_chase=rival_closes and not (closes and total > rival),
            seat=seat + 1,
            active=self.seat + 1,
            options=range(len(keeps) or 2),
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
        self.dice = dice
        ruled = self.moment("before_stop").stops
        if ruled is not None:
            return ruled
        stops = self.decisions["stop"](self.view(dice))
        if self.points and not dice:
            self.row.update(redraw_choices=1, redraws=int(not stops))
        return stops

    def add_score(self, seat, points):
        change = points if self.rules.negative_scores else max(points, -self.scores[seat])
        self.scores[seat] += change
        return change

    def bank(self, points):
        points = self.add_score(self.seat, points)
        self.row.update({"points": points, f"{self.card.name}_banked": points})
        self.banked[-1] += max(points, 0)
        self.points = 0

    def next_from(self, logged):
        """The next card or toss in the log. It ends where an endless turn was cut off."""
        if self.points > 10**15 or max(map(abs, self.scores)) > 10**15 or not logged:
            raise CutOff
        return logged.popleft()

    def next_toss(self, dice):
        return self.next_from(self.tosses)

    def next_card(self):
        return self.next_from(self.draws)

    def keeps_in(self, toss):
        if self.card.task == "straight":
            return [(dice, 0) for dice in range(len(set(toss) - self.held), 0, -1)]
        keeps = sorted(brute_keeps(self.rules.chart, tuple(sorted(toss))), reverse=True)
        return [(dice, points * self.card.dice_score) for dice, points in keeps]

    def toss_for_fill(self, is_last):
        """Tosses until the dice end in a "fill", a "bust" or a "stop"."""
        dice, self.first_dice = self.first_dice, self.card.dice
        held = self.held = set()  # the faces of a straight
        while dice:
            toss = self.next_toss(dice)
            assert len(toss) == dice
            self.row["tosses"] += 1
            self.dice = dice
            table = self.moment("after_toss", toss)
            toss, keeps = table.toss, self.keeps_in(table.toss)
            if table.calls_off or not keeps:
                return "bust"
            chooses = "keep" in self.decisions and not self.card.keep_all
            kept, points = keeps[self.decisions["keep"](self.view(dice, toss, keeps)) if chooses else 0]
            held.update(sorted(set(toss) - held)[-kept:])
            dice -= kept
            self.points += points
            self.has_kept = True
            self.row["fills"] += not dice
            if not dice and self.card.task == "until_bust" and not self.has_filled:
                self.has_filled = True
                self.row[f"{self.card.name}_filled"] += 1
            if (dice or not is_last) and self.card.may_stop and self.stops(dice or self.card.dice):
                return "stop"
        return "fill"

    def work_on_task(self):
        """Plays the card's dice, which end in a "fill" if it succeeds, or else in a "bust" or a "stop"."""
        card = self.card
        self.has_kept = self.has_filled = False
        if card.task in ("bust", "gift"):
            return "bust" if card.task == "bust" else "fill"
        needed = None if card.task == "until_bust" else card.fills
        made = 0
        result = "fill"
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
        self.row.update(["cards", f"{self.card.name}_draws"])

    def is_played(self):
        self.dice = 0
        table = self.moment("after_draw")
        if table.calls_off:
            return False
        self.first_dice = self.card.dice if self.card.task in ("bust", "gift") else table.first_dice or self.card.dice
        if self.card.barred_to_leader and self.leaders() == [self.seat]:
            return False
        asks = self.card.optional and "play_card" in self.decisions
        return self.decisions["play_card"](self.view(self.first_dice)) if asks else True

    def bust(self):
        self.moment("on_bust")
        at_risk = self.rules.must_bust_risks_carry and self.card.task == "until_bust" and not self.has_kept
        if at_risk or self.card.on_bust == "lose":
            self.row[f"{self.card.name}_lost"] += self.points
        else:
            self.bank(self.points if self.card.on_bust == "bank" else -self.points)

    def reward(self):
        card = self.card
        self.row[f"{card.name}_filled"] += 1
        self.row["vengeance_landed"] += card.name == "vengeance"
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
            self.row["vengeance_played"] += self.card.name == "vengeance"
            self.dice = self.first_dice
            result = self.work_on_task()
            if result == "bust":
                return self.bust()
            if result == "stop":
                return self.bank(self.points)
            self.dice = 0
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
            self.row["points"] += self.add_score(self.seat, -self.rules.bust_streak_penalty)

    def leaders(self):
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]

    def play(self):
        """Returns the scores after each turn."""
        rules = self.rules
        positions = []
        last = None  # the game's last turn, once it is known
        while self.turn != last and not self.winners:
            if self.turn == rules.max_length:
                raise CutOff
            self.seat = self.turn % rules.players
            self.turn += 1
            self.points = 0
            self.banked.append(0)
            self.card = None
            is_skipped = self.moment("before_turn").calls_off
            self.dice = 0
            if not is_skipped:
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
            last = self.last_turn(last)
        return positions

    def last_turn(self, so_far):
        """The turn that ends the game, or None while nobody is at the goal."""
        rules = self.rules
        if rules.ending == "rounds":
            return rules.rounds * rules.players
        if max(self.scores) < rules.goal:
            return None
        more = {"first_to_goal": 0, "show_down": rules.players - 1, "equal_turns": rules.players - 1 - self.seat}
        return so_far or self.turn + more[rules.ending]

    def outcome(self):
        try:
            positions = self.play()
        except CutOff as cut:
            assert cut.args or not (self.draws or self.tosses)
            return {"winners": 0, "length": self.turn}
        assert not self.draws and not self.tosses
        winners = self.winners or self.leaders()
        lead = self.scores[winners[0]] - max(s for seat, s in enumerate(self.scores) if seat != winners[0])
        halfway = [scores for scores in positions if 2 * max(scores) >= self.rules.goal]
        self.row.update(
            self.house.columns(),
            winners=sum(1 << seat for seat in winners),
            length=self.turn,
            lead_changes=count_lead_changes(positions),
            comeback=int(bool(halfway) and any(halfway[0][seat] < max(halfway[0]) for seat in winners)),
            margin=lead if len(winners) == 1 else 0,
            blank_turns=self.banked.count(0),
        )
        self.row.update({f"score_{seat}": score for seat, score in enumerate(self.scores, 1)})
        return self.row
