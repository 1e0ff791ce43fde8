"""Two more cures for big tables of Tuttugo, and a house rule and an own metric that together measure waiting."""

import pandas as pd

from tuttugo_sim.games import tuttugo


@tuttugo.house_rule("before_round", memory=["rises", "last_was_t"])
def dearer_chips(table: tuttugo.Table) -> None:
    """Each time a T follows a T, not counting rescue rolls, chips cost 1 DD more for the rest of the game."""
    if not table.heads_up:
        table.set_price(table.price + table.memory.rises)


@dearer_chips.also("after_round")
def count_ts(table: tuttugo.Table) -> None:
    is_t = table.face == tuttugo.TUTTUGO
    if is_t and table.memory.last_was_t:
        table.memory.rises += 1
    table.memory.last_was_t = is_t


@tuttugo.house_rule("after_round")
def round_the_table(table: tuttugo.Table) -> None:
    """The die always passes the same way round, and a T reverses only the order of picking chips."""
    if not table.heads_up:
        table.set_roller(table.roller % table.players + 1)


@tuttugo.house_rule("before_round", memory=["longest"], memory_per_seat=["last_in"])
def stopwatch(table: tuttugo.Table) -> None:
    """Changes nothing. It notes when each player last had the die or a chip, and the longest wait that has ended."""
    seat = table.roller
    places = 2 if table.heads_up else 4 if table.dd(seat) > 0 else 1
    for step in range(table.players):
        if step == 0 or (not table.is_out(seat) if table.heads_up else table.dd(seat) > 0):
            table.memory.longest = max(table.memory.longest, table.round - 1 - table.memory.last_in[seat])
            table.memory.last_in[seat] = table.round
            places -= 1
            if places == 0:
                break
        seat += table.direction
        seat = 1 if seat > table.players else table.players if seat < 1 else seat


@tuttugo.metric(unit="minutes")
def longest_wait(games: pd.DataFrame) -> pd.Series:
    """The longest that any one player sits with neither the die nor a chip. A rescue roll does not end a wait."""
    until_the_end = games.length - games.filter(like="stopwatch_last_in_").min(axis=1)
    return games.stopwatch_longest.clip(lower=until_the_end) * games.minutes / games.length
