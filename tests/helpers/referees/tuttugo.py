"""The referee of Tuttugo."""

from collections import Counter, deque

from house_tables import TuttugoTable

from referees import count_lead_changes

RED, BLUE, GREEN, YELLOW, T = range(5)


class TuttugoReferee:
    """Plays one game on the given faces, and the given picks of (seat, colour). Seats count from 0."""

    def __init__(self, rules, rolls, picks, house, decisions):
        self.rules = rules
        self.rolls = deque(rolls)
        self.picks = deque(picks)
        self.house = house
        self.decisions = decisions  # of the house rules, in plain Python
        self.seats = range(rules.players)

        self.dd = list(rules.stacks)
        self.pot = 0
        self.roller = 0
        self.direction = 1
        self.streak = False
        self.is_heads_up = False
        self.knocked_out = set()

        self.row = Counter()  # the outcome, by column
        self.positions = []  # the stacks after each round
        self.antes = []  # what each paid in each heads-up round, and the pot then

    def outcome(self):
        winners = self.play()
        if not winners:
            return {"winners": 0, "length": self.rules.max_length}
        assert not self.rolls
        self.row.update(
            self.house.columns(),
            winners=sum(1 << seat for seat in winners),
            length=len(self.positions),
            lead_changes=count_lead_changes(self.positions),
            first_broke_round=next((number for number, dd in enumerate(self.positions, 1) if 0 in dd), 0),
            revived_winner=any(self.row[f"rounds_broke_{seat + 1}"] for seat in winners),
        )
        return self.row

    def play(self):
        """Returns the winners, or none if the game is cut off."""
        if self.rules.players == 2:
            return self.play_heads_up([0, 1])
        while len(self.positions) < self.rules.max_length:
            self.play_table_round()
            winners = self.end_round()
            if winners:
                return winners
            holders = [seat for seat in self.round_the_table() if self.dd[seat]]
            if len(holders) == 2:
                self.pass_die(holders)
                return self.play_heads_up(holders)
            if len(holders) == 1 and (self.rules.lone_holder_wins or not self.pot):
                return holders
            self.pass_die(self.round_the_table())
        return []

    def play_table_round(self):
        rules = self.rules
        price = self.begin_round(rules.stake)
        self.row.update(f"rounds_broke_{seat + 1}" for seat in self.round_the_table() if not self.dd[seat])
        roller_holds = self.dd[self.roller] > 0
        if roller_holds:
            pickers = [seat for seat in self.round_the_table()[:-1] if self.dd[seat]][:3]
            owners = {RED: self.roller} | {self.pick(seat): seat for seat in pickers}
            assert len(owners) == len(pickers) + 1
            self.pot += sum(self.pay(seat, price) for seat in pickers)
            face = self.roll_for(owners)
            self.take_pot(owners.get(face))
        elif (face := self.roll_for({})) == T:
            self.moment("steal")
            if not self.house.has("steal"):
                self.dd[self.roller] += sum(self.pay(seat, rules.steal) for seat in self.seats if seat != self.roller)
            self.row["steals"] += 1
        is_full_t = face == T and (roller_holds or rules.broke_tuttugo_counts)
        double = is_full_t and self.streak
        self.streak = is_full_t and not (double and rules.streak_resets)
        if is_full_t and not (double and rules.double_flips_twice):
            self.direction = -self.direction
            self.row["reversals"] += 1
        if double:
            self.rescue()

    def rescue(self):
        for seat in self.round_the_table():
            if not self.dd[seat] and self.roll() == T:
                self.take_pot(seat)
                self.row["rescues"] += 1
                return

    def play_heads_up(self, finalists):
        rules = self.rules
        self.knocked_out = set(self.seats) - set(finalists)
        self.direction = 1
        self.is_heads_up = True
        start = self.dd[:]
        ante = rules.first_ante
        while len(self.positions) < rules.max_length:
            ante = min(ante, rules.ante_cap or ante, sum(self.dd) + self.pot)
            rival, roller = self.round_the_table()
            self.play_heads_up_round(roller, rival, ante)
            winners = self.end_round() or [seat for seat in finalists if self.dd[seat] == sum(self.dd) + self.pot > 0]
            if winners:
                was_level = start.count(max(start)) > 1
                self.row.update(heads_up=1, comeback=not was_level and start.index(max(start)) not in winners)
                return winners
            self.pass_die([rival, roller])
            ante = ante * rules.ante_factor + rules.ante_step
        return []

    def play_heads_up_round(self, roller, rival, ante):
        called = self.begin_round(ante)
        paid = min(called, self.dd[roller], self.dd[rival])
        owners = dict.fromkeys((BLUE, GREEN, YELLOW), rival) | {RED: roller, self.pick(roller): roller}
        self.pot += self.pay(roller, paid) + self.pay(rival, paid)
        self.antes.append((paid, self.pot))
        self.take_pot(owners.get(self.roll_for(owners)))
        self.row.update(heads_up_rounds=1, ante_capped=paid < called)
        self.row["peak_ante"] = max(self.row["peak_ante"], called)
        self.row["peak_ante_paid"] = max(self.row["peak_ante_paid"], paid)

    def begin_round(self, price):
        """Returns the price as the house rules leave it."""
        self.table = TuttugoTable(self, price)
        self.moment("before_round")
        self.row.update(f"rounds_out_{seat + 1}" for seat in self.knocked_out)
        return self.table.price

    def roll_for(self, owners):
        """Returns the face as the house rules leave it."""
        self.take_pot(None)
        self.table.owners, self.table.face = owners, self.roll()
        self.moment("after_roll")
        return self.table.face

    def end_round(self):
        """Returns the winners, if a house rule has ended the game."""
        self.moment("after_round")
        self.positions.append(self.dd[:])
        left = self.round_the_table()
        if self.table.finished is not None:
            return self.table.finished or [seat for seat in left if self.dd[seat] == max(self.dd)]
        return left if len(left) == 1 else []

    def moment(self, name):
        if self.house.has(name):
            self.house.call(name, self.table)
            self.take_pot(None)

    def round_the_table(self):
        """The seats that are still in, from the one after the roller. The roller comes last."""
        seats = [(self.roller + self.direction * (step + 1)) % self.rules.players for step in self.seats]
        return [seat for seat in seats if seat not in self.knocked_out]

    def pass_die(self, among):
        self.roller = self.table.next_roller if self.table.next_roller in among else among[0]

    def pay(self, seat, price):
        paid = min(price, self.dd[seat])
        self.dd[seat] -= paid
        return paid

    def take_pot(self, seat):
        """With None for a seat, the pot is only measured."""
        self.row["largest_pot"] = max(self.row["largest_pot"], self.pot)
        if seat is not None:
            self.dd[seat] += self.pot
            self.pot = 0
            self.table.taker = seat + 1

    def roll(self):
        return self.rolls.popleft()

    def pick(self, seat):
        picker, colour = self.picks.popleft()
        assert picker == seat
        return colour
