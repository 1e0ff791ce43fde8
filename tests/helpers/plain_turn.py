"""One turn of best play as a plain recursion, to hold the solvers against. Points come in hundreds."""

from collections import Counter
from functools import cache
from itertools import product

from tuttugo_sim.games.fill_or_bust.scoring import scoring
from tuttugo_sim.games.fill_or_bust.tactics import LAST, OPEN


@cache
def straight_tosses(held, dice):
    """Each with its chance, and its keeps as (dice, points)."""
    counts = Counter(len(set(toss) - set(range(held))) for toss in product(range(6), repeat=dice))
    return [(ways / 6**dice, [(kept, 0) for kept in range(new, 0, -1)]) for new, ways in counts.items()]


@cache
def chart_tosses(chart, dice):
    tosses = scoring(chart)
    return [
        (chance, each.keeps) for each, chance in zip(tosses.classes, tosses.chances, strict=True) if each.dice == dice
    ]


class PlainTurn:
    """`ended(change in score)` is what that is worth. `succeeded(turn, card, points)` follows a card's reward.

    Turn points stop at `most`, where they are banked.
    """

    def __init__(self, rules, ended, succeeded, most, leads=False, minimum=0):
        self.rules, self.ended, self.succeeded = rules, ended, succeeded
        self.most, self.leads, self.minimum = most, leads, minimum
        self.toss, self.draw = cache(self.toss), cache(self.draw)

    def stop_or(self, going_on, points, allowed):
        return max(going_on, self.ended(points)) if allowed and not 0 < points < self.minimum else going_on

    def bust(self, card, points):
        return self.ended(points * {"lose": 0, "bank": 1, "subtract": -1}[card.on_bust])

    def toss(self, card, made, dice, points, first=False):
        is_straight, total = card.task == "straight", 0
        forfeits = first and card.task == "until_bust" and self.rules.must_bust_risks_carry
        for chance, keeps in (
            straight_tosses(card.dice - dice, dice) if is_straight else chart_tosses(self.rules.chart, dice)
        ):
            ways = [
                self.kept(card, made, dice - kept, min(points + gain * card.dice_score, self.most))
                for kept, gain in (keeps[:1] if card.keep_all else keeps)
            ]
            total += chance * max(ways, default=self.bust(card, 0 if forfeits else points))
        return total

    def kept(self, card, made, dice, points):
        if card.task == "until_bust":
            going_on = self.bust(card, points) if points == self.most else self.toss(card, 0, dice or card.dice, points)
        elif dice or made + 1 < card.fills:
            going_on = self.toss(card, made + (not dice), dice or card.dice, points)
        else:
            return self.succeeded(self, card, (points + card.bonus) * card.multiplier)
        return self.stop_or(going_on, points, card.may_stop)

    def go_on(self, card, points):
        """With the turn points at risk."""
        return (
            self.stop_or(self.draw(points), points, card.then != "draw") if points < self.most else self.ended(points)
        )

    def play(self, card, points):
        if card.task == "bust":
            return self.bust(card, points)
        return self.kept(card, 0, 0, points) if card.task == "gift" else self.toss(card, 0, card.dice, points, True)

    def draw(self, points):
        played, worth = {card: self.play(card, points) for card in self.rules.deck}, 0
        for _ in range(60):
            ways = (
                card.count
                * (worth if card.barred_to_leader and self.leads else max(one, worth if card.optional else one))
                for card, one in played.items()
            )
            worth = sum(ways) / self.rules.deck_size
        return worth

    def fresh_draw(self):
        """From the top down, to keep the recursion shallow."""
        return [self.draw(points) for points in range(self.most - 100, -1, -100)][-1]


def one_more_turn(rules, wins):
    """A function from a position to its plain turn, which ends in the chances that the solver found."""
    highest = wins.shape[2] - len(wins)  # with a closing phase, the last column is for all beyond

    def ended(layer, score, rival):
        if max(score, rival) >= rules.goal and (layer == LAST or rules.ending == "first_to_goal"):
            return 0.5 if score == rival else float(score > rival)
        closing = layer == OPEN and (rules.ending == "equal_turns" or score >= rules.goal)
        return 1 - wins[LAST if closing else OPEN, rival // 100, min(score // 100, highest)]

    @cache
    def turn(layer, score, rival):
        def succeeded(_, card, points):
            lead = max(score, rival)
            lost = min(card.leader_loses, lead)
            own, other = score - lost * (score == lead and rules.vengeance_hits_drawer), rival - lost * (rival == lead)
            points += card.steals * (score - own + rival - other)
            if card.then in ("choose", "draw"):
                return turn(layer, own, other).go_on(card, points)
            if card.then == "win":
                return 1
            is_over = card.then == "end" or (rules.ending == "first_to_goal" and own + points >= rules.goal)
            drawing = 0 if is_over else wins[layer, min((own + points) // 100, highest), other // 100]
            return max(ended(layer, own + points, other), drawing)

        minimum = max(rules.bank_minimum, rules.opening_minimum * (score == 0))
        most = 2500 if rules.ending == "first_to_goal" else 8000
        return PlainTurn(
            rules, lambda change: ended(layer, max(score + change, 0), rival), succeeded, most, score > rival, minimum
        )

    return turn
