"""House rules to try and to copy. docs/house-rules.md lists the moments, and all that a table offers.

tuttugo-sim run tuttugo --set players=8 --house-rule 'experiments/house_rules.py:three_strikes(strikes=2)'
"""

from tuttugo_sim.games import tuttugo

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
