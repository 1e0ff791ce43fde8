"""The fast path: a round of 16 games at once, for winners and length only.

It repeats the mechanics with masks in place of branches, and a test holds the two to the same outcomes
game by game. It is used only when every rule outside COVERED has its default, so a new house rule needs
no change here.
"""

from ....base.limits import MOST_PLAYERS
from ....engine.block import Block
from ....engine.lane_pool import lane_layout, play_pool
from ....jit.compiling import Array, Record, inlined, kernel
from ....jit.lanes import WIDTH, Lanes, Mask, bits, least, load, pick, spread, store, where
from ....jit.streams import below, draw, policy_draw
from ..policies import AT_RANDOM
from ..rules import BLUE, GREEN, TUTTUGO, YELLOW
from ..view import ALL_FREE
from .setup import DRAWS_PER_ROUND, NO_OWNERS, NOBODY, Setup, all_of, face_of, next_three, nth, with_owner

COVERED = (
    "players starting_dd die stake steal first_ante ante_step ante_factor ante_cap max_length pace "
    "broke_tuttugo_counts double_flips_twice streak_resets lone_holder_wins"
)

# In heads-up `holders` stays the two finalists, and `roller` is the seat that rolled last.
GROUP = lane_layout(
    "holders roller backwards streak pot ante shortest policy_draws order face taker", stacks=MOST_PLAYERS
)


@kernel
def play_in_lanes(setup: Setup, block: Block, groups: Array) -> bool:
    return play_pool(setup, block, groups, start_game, play_round)


@inlined
def start_game(setup: Setup, group: Record, lane: int) -> None:
    rules = setup.rules
    for seat in range(rules.players):
        group.stacks[seat, lane] = rules.stacks[seat]
    group.holders[lane], group.roller[lane] = rules.everyone, rules.players == 2
    group.backwards[lane] = group.streak[lane] = group.pot[lane] = group.policy_draws[lane] = 0
    group.ante[lane] = min(rules.first_ante, rules.highest_ante)
    group.shortest[lane] = min(rules.stacks[0], rules.stacks[1])


@inlined
def play_round(setup: Setup, groups: Array) -> int:
    for number in range(len(groups)):
        seat_and_roll(setup, groups[number])
    for number in range(len(groups)):
        find_taker(setup, groups[number])
    ended = 0
    for number in range(len(groups)):
        ended |= settle(setup, groups[number]) << WIDTH * number
    return ended


@inlined
def are_two(seats: Lanes) -> Mask:
    rest = seats & seats - 1
    return (rest != 0) & (rest & rest - 1 == 0)


@inlined
def roll(rules: Record, group: Record, attempt: int) -> Lanes:
    position = load(group.length) * DRAWS_PER_ROUND + attempt
    return face_of(rules, draw(load(group.key), load(group.other_key), position))


@inlined
def seat_and_roll(setup: Setup, group: Record) -> None:
    rules, holders, roller = setup.rules, load(group.holders), load(group.roller)
    members = where(are_two(holders), holders, holders & (1 << roller ^ -1))
    store(group.order, next_three(setup, members, roller, load(group.backwards)))
    store(group.face, roll(rules, group, 0))


@inlined
def pick_chip(rules: Record, group: Record, seat: Lanes, free: Lanes, choices: int, picking: Mask) -> Lanes:
    colour = pick(rules.plans, seat) >> 2 * free & 3
    draws = load(group.policy_draws) + where(picking & (colour == AT_RANDOM), 1, 0)
    store(group.policy_draws, draws)
    skip = below(policy_draw(load(group.key), load(group.other_key), draws), choices)
    drawn = BLUE + skip
    if choices == 2:
        drawn = where(skip == 0, where(free & 1 != 0, BLUE, GREEN), where(free & 4 != 0, YELLOW, GREEN))
    return where(colour == AT_RANDOM, drawn, colour)


@inlined
def pick_chips(rules: Record, group: Record, heads_up: Mask, at_table: Mask) -> Lanes:
    order = load(group.order)
    one = pick_chip(rules, group, nth(order, 0), spread(ALL_FREE), 3, heads_up | at_table)
    two = pick_chip(rules, group, nth(order, 1), ALL_FREE ^ 1 << one - 1, 2, at_table)
    owners = with_owner(with_owner(NO_OWNERS, one, nth(order, 0)), two, nth(order, 1))
    return with_owner(owners, BLUE + GREEN + YELLOW - one - two, nth(order, 2))


@inlined
def find_taker(setup: Setup, group: Record) -> None:
    holders, roller, order, face = load(group.holders), load(group.roller), load(group.order), load(group.face)
    heads_up = are_two(holders)
    at_table = ~heads_up & (holders >> roller & 1 != 0)
    if setup.rules.picks_at_random:
        owners = pick_chips(setup.rules, group, heads_up, at_table)
    else:
        owners = setup.owners[order & 0xFFF]
    # Heads-up reads as a table where the roller picks first and also has red, and the rival has the rest.
    owner = nth(owners | where(heads_up, nth(order, 0), roller), face)
    taker = where(heads_up & (owner == NOBODY), nth(order, 1), owner)
    store(group.taker, where((heads_up | at_table) & (face != TUTTUGO), taker, NOBODY))


@inlined
def collect(rules: Record, group: Record, payers: Lanes, price: Lanes) -> tuple[Lanes, Lanes]:
    """Returns what was paid, and who is then broke."""
    collected, broke = spread(0), spread(0)
    for seat in range(rules.players):
        stack = load(group.stacks[seat])
        paid = where(payers & 1 << seat != 0, least(stack, price), 0)
        store(group.stacks[seat], stack - paid)
        collected += paid
        broke |= where(stack == paid, 1 << seat, 0)
    return collected, broke


@inlined
def rescue(setup: Setup, group: Record, broke: Lanes, backwards: Lanes, taker: Lanes) -> Lanes:
    attempt = 0
    while bits(broke != 0):
        attempt += 1
        seat = nth(next_three(setup, broke, load(group.roller), backwards), 0)
        rescued = (broke != 0) & (roll(setup.rules, group, attempt) == TUTTUGO)
        taker = where(rescued, seat, taker)
        broke = where(rescued, 0, broke & (1 << seat ^ -1))
    return taker


@inlined
def pay_out(rules: Record, group: Record, taker: Lanes, prize: Lanes, loot: Lanes) -> Lanes:
    """Returns the holders."""
    holders, shortest, roller = spread(0), spread(rules.total_dd), load(group.roller)
    for seat in range(rules.players):
        stack = load(group.stacks[seat]) + where(taker == seat, prize, 0) + where(roller == seat, loot, 0)
        store(group.stacks[seat], stack)
        holders |= where(stack > 0, 1 << seat, 0)
        shortest = where(stack > 0, least(shortest, stack), shortest)
    store(group.shortest, where(holders & holders - 1 == 0, 0, shortest))
    return holders


@inlined
def settle(setup: Setup, group: Record) -> int:
    rules, holders, roller, order = setup.rules, load(group.holders), load(group.roller), load(group.order)
    heads_up, tuttugo, ante = are_two(holders), load(group.face) == TUTTUGO, load(group.ante)
    stealing = ~heads_up & (holders >> roller & 1 == 0)
    price = where(stealing, where(tuttugo, rules.steal, 0), rules.stake)
    price = where(heads_up, least(ante, load(group.shortest)), price)
    collected, broke = collect(rules, group, where(stealing, holders, all_of(order)), price)
    loot = where(stealing, collected, 0)
    pot = load(group.pot) + collected - loot

    full = where(tuttugo & ~heads_up, where(stealing, rules.broke_tuttugo_counts, 1), 0)
    double = full & load(group.streak)
    backwards = load(group.backwards) ^ full ^ double & rules.double_flips_twice
    store(group.backwards, backwards)
    store(group.streak, full ^ double & rules.streak_resets)
    broke = where(double != 0, broke ^ where(loot > 0, 1 << roller, 0), 0)
    taker = rescue(setup, group, broke, backwards, load(group.taker))
    left = pay_out(rules, group, taker, pot, loot)
    pot = where(taker == NOBODY, pot, 0)
    store(group.pot, pot)

    passed = roller + 1 - 2 * backwards
    passed = where(passed < 0, rules.players - 1, where(passed == rules.players, 0, passed))
    store(group.roller, where(heads_up, nth(order, 0), where(are_two(left), roller, passed)))
    store(group.holders, where(heads_up, holders, left))
    raised = least(ante * rules.ante_factor + rules.ante_step, rules.highest_ante)
    store(group.ante, where(heads_up, raised, ante))
    won = (left & left - 1 == 0) & ((pot == 0) | ~heads_up & (rules.lone_holder_wins != 0))
    store(group.winners, where(won, left, 0))
    store(group.length, load(group.length) + 1)
    return bits(won | (load(group.length) >= rules.max_length))
