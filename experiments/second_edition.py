"""The choice that Tuttugo's second edition adds. The docstring is the rule as it is printed."""

from tuttugo_sim.games import tuttugo

TOKENS = 2


@tuttugo.house_rule("after_roll", memory_per_seat=["spent"])
def lucky_tokens(table: tuttugo.Table) -> None:
    """Each player takes two lucky tokens. Once in each of your turns, you may spend one to roll again."""
    roller = table.roller
    is_broke = table.dd(roller) == 0 and not table.heads_up
    is_best_roll = table.face == tuttugo.TUTTUGO if is_broke else table.holder_of(table.face) == roller
    if not is_best_roll and table.memory.spent[roller] < TOKENS and table.ask(roller, "roll_again"):
        table.memory.spent[roller] += 1
        table.reroll()
