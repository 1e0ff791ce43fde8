"""House rules to try and to copy. docs/reference/house-rules.md lists the moments, and all that a table offers.

tuttugo-sim run tuttugo --set players=8 --house-rule "experiments/house_rules.py:three_strikes(strikes=2)"
"""

from tuttugo_sim.games import fill_or_bust, tuttugo

# Tuttugo. Big tables run for hours, because broke players keep stealing their way back. The first four are cures.


@tuttugo.house_rule("steal")
def rob_the_richest(table: tuttugo.Table, amount: int = 2) -> None:
    """A broke roller's T robs only the richest player."""
    table.move(table.richest, table.roller, amount)


@tuttugo.house_rule("after_round", memory_per_seat=["strikes", "broke"])
def three_strikes(table: tuttugo.Table, strikes: int = 3) -> None:
    """Going broke at the table is a strike, and with that many strikes a player is out."""
    if table.heads_up:  # a finalist whose DD are all in the pot is not broke
        return
    for seat in table.seats:
        if table.dd(seat) == 0 and not table.memory.broke[seat]:
            table.memory.strikes[seat] += 1
            if table.memory.strikes[seat] >= strikes:
                table.knock_out(seat)
        table.memory.broke[seat] = table.dd(seat) == 0


@tuttugo.house_rule("before_round")
def rising_stakes(table: tuttugo.Table, every: int = 10, rise: int = 1) -> None:
    """At the table, the price of a chip goes up every so many rounds."""
    if not table.heads_up:
        table.set_price(table.price + (table.round - 1) // every * rise)


@tuttugo.house_rule("after_round")
def closing_time(table: tuttugo.Table, rounds: int = 80) -> None:
    """After that many rounds, whoever has the most DD wins."""
    if table.round >= rounds:
        table.finish()


@tuttugo.house_rule("after_round")
def winner_rolls(table: tuttugo.Table) -> None:
    """Whoever takes the pot rolls next."""
    if table.taker:
        table.set_roller(table.taker)


@tuttugo.house_rule("after_round", memory=["raked"])
def rake(table: tuttugo.Table, dd: int = 1) -> None:
    """When a T leaves the pot standing at the table, some of it goes back into the box."""
    if table.face == tuttugo.TUTTUGO and not table.heads_up:
        table.memory.raked += table.move(tuttugo.POT, tuttugo.BOX, dd)


# Fill or Bust.


@fill_or_bust.house_rule("on_bust", memory=["pot", "paid"])
def jackpot(table: fill_or_bust.Table, percent: int = 50) -> None:
    """Part of every BUST goes into a pot, which the next success takes."""
    table.memory.pot += table.turn_points * percent // 100


@jackpot.also("on_success")
def pay_out(table: fill_or_bust.Table) -> None:
    table.add_turn_points(table.memory.pot)
    table.memory.paid += table.memory.pot
    table.memory.pot = 0


@fill_or_bust.house_rule("after_turn", memory=["bounces"])
def exact_goal(table: fill_or_bust.Table, within: int = 500) -> None:
    """A player must land on the goal, or within so many points past it. Any further, and they bounce back from it."""
    past = table.score(table.seat) - table.goal
    if past > within:
        table.add_score(table.seat, -2 * past)
        table.memory.bounces += 1


@fill_or_bust.house_rule("on_success")
def underdog(table: fill_or_bust.Table, behind: int = 2000, bonus: int = 500) -> None:
    """A player who is far behind the leader earns extra for a FILL under a Bonus card."""
    if table.card_is("bonus") and table.score(table.leader) - table.score(table.seat) >= behind:
        table.add_turn_points(bonus)


@fill_or_bust.house_rule("after_toss")
def cursed_face(table: fill_or_bust.Table, face: int = 2, dice: int = 3) -> None:
    """A toss in which that many dice show the cursed face is a BUST."""
    if table.toss.count(face) >= dice:
        table.bust()


@fill_or_bust.house_rule("after_turn", memory_per_seat=["resting"])
def breather(table: fill_or_bust.Table, points: int = 2000) -> None:
    """Whoever banks that much in one turn sits the next one out."""
    table.memory.resting[table.seat] = table.banked >= points


@breather.also("before_turn")
def sit_out(table: fill_or_bust.Table) -> None:
    if table.memory.resting[table.seat]:
        table.skip_turn()


@fill_or_bust.house_rule("after_turn")
def mercy(table: fill_or_bust.Table, lead: int = 6000) -> None:
    """Once all have had equally many turns, a leader who is that far ahead of the lowest score wins."""
    if table.seat == table.players and table.score(table.leader) - table.score(table.trailer) >= lead:
        table.finish()
