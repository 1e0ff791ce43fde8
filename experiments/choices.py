"""House rules that give the players a choice, to try and to copy. docs/reference/house-rules.md explains them.

tuttugo-sim run fill-or-bust --house-rule experiments/choices.py:second_chance --policy experiments/choices.py:thrifty
"""

from tuttugo_sim.games import fill_or_bust, tuttugo

# Tuttugo.


@tuttugo.house_rule("before_round")
def raise_the_stake(table: tuttugo.Table, most: int = 3) -> None:
    """At the table, a roller who has DD names the price of a chip."""
    if not table.heads_up and table.dd(table.roller) > 0:
        table.set_price(table.choose(table.roller, "price", range(1, most + 1)))


@tuttugo.house_rule("before_round", memory_per_seat=["bet"])
def side_bet(table: tuttugo.Table, pays: int = 3) -> None:
    """At the table, anyone with DD to spare may bet one with the box that a T will come up."""
    for seat in table.seats:
        may_bet = not table.heads_up and table.dd(seat) > 1
        table.memory.bet[seat] = may_bet and table.ask(seat, "bet")
        if table.memory.bet[seat]:
            table.move(seat, tuttugo.BOX, 1)


@side_bet.also("after_roll")
def settle_bets(table: tuttugo.Table, pays: int = 3) -> None:
    for seat in table.seats:
        if table.memory.bet[seat] and table.face == tuttugo.TUTTUGO:
            table.move(tuttugo.BOX, seat, pays)


@tuttugo.house_rule("steal")
def pick_a_pocket(table: tuttugo.Table, amount: int = 2) -> None:
    """A broke roller's T robs one player, whom the roller chooses."""
    holders = [seat for seat in table.seats if seat != table.roller and table.dd(seat) > 0]
    if holders:
        table.move(table.choose_seat(table.roller, "victim", holders), table.roller, amount)


# Fill or Bust.


@fill_or_bust.house_rule("after_toss", memory_per_seat=["used"])
def second_chance(table: fill_or_bust.Table, tokens: int = 2) -> None:
    """Each player may toss a BUST again, twice a game."""
    if table.is_bust and table.memory.used[table.seat] < tokens and table.ask(table.seat, "spend"):
        table.memory.used[table.seat] += 1
        table.reroll()


@fill_or_bust.policy("spend", base="threshold(bank_at=400)")
def thrifty(view: fill_or_bust.View, worth: int = 800) -> bool:
    """Spends its first token to save that many points, and its second to save twice as many."""
    return view.turn_points >= worth * (1 + view.memory.second_chance_used[view.seat])


@fill_or_bust.house_rule("before_turn", memory=["is_insured"])
def insurance(table: fill_or_bust.Table, price: int = 100) -> None:
    """Before a turn, a player may pay for insurance. A BUST then keeps half of the turn points."""
    table.memory.is_insured = table.score(table.seat) >= price and table.ask(table.seat, "insure")
    if table.memory.is_insured:
        table.add_score(table.seat, -price)


@insurance.also("on_bust")
def pay_claim(table: fill_or_bust.Table) -> None:
    if table.memory.is_insured and not table.card_is("must_bust"):  # which banks them anyway
        table.add_score(table.seat, table.turn_points // 2)


@fill_or_bust.house_rule("after_turn", memory=["points", "dice"])
def take_over(table: fill_or_bust.Table) -> None:
    """When a player banks with dice left, the next may start from those points, with just those dice."""
    table.memory.points = 0 if table.card_is("must_bust") else table.banked
    table.memory.dice = table.dice_left


@take_over.also("after_draw")
def offer_the_dice(table: fill_or_bust.Table) -> None:
    is_on_offer = table.memory.points > 0 and table.memory.dice > 0 and not table.card_is("no_dice")
    if is_on_offer and table.ask(table.seat, "take_over"):
        table.add_turn_points(table.memory.points)
        table.set_dice(table.memory.dice)
    table.memory.points = 0


@fill_or_bust.house_rule("after_draw", memory_per_seat=["used"])
def second_look(table: fill_or_bust.Table, looks: int = 3) -> None:
    """Each player may throw a card away and draw another, three times a game."""
    if table.memory.used[table.seat] < looks and table.ask(table.seat, "look_again"):
        table.memory.used[table.seat] += 1
        table.redraw()


@fill_or_bust.house_rule("after_turn")
def partners(table: fill_or_bust.Table) -> None:
    """Four or more play in pairs, who sit opposite. A pair wins when its scores add up to the goal."""
    pairs = table.players // 2
    partner = (table.seat - 1 + pairs) % table.players + 1
    if table.players % 2 == 0 and pairs > 1 and table.score(table.seat) + table.score(partner) >= table.goal:
        table.finish(table.seat, partner)
