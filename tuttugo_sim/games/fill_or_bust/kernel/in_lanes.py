"""The fast path: a draw and a toss for 16 games at once, for winners and length only.

It repeats the mechanics with masks in place of branches, and a test holds the two to the same outcomes
game by game. It is used only when every rule outside COVERED has its default, so a new house rule needs
no change here.
"""

from ....base.limits import MOST_PLAYERS
from ....engine.block import Block
from ....engine.lane_pool import NOT_COVERED, lane_layout, play_pool
from ....jit.compiling import Array, Record, inlined, kernel
from ....jit.lanes import WIDTH, Lanes, Mask, bits, load, most, pick, spread, store, where
from ....jit.streams import below, draw
from ..rules import BONUS, DOUBLE_TROUBLE, EQUAL_TURNS, FIRST_TO_GOAL, MOST_KINDS, MUST_BUST, NO_DICE, ROUNDS, VENGEANCE
from ..scoring import MOST_KEEPS
from ..tactics import DECLINES_VENGEANCE, FIRST_DOUBLE_PHASE, ROW_SHIFT, SECOND_DOUBLE_PHASE, extra_risk
from .setup import DRAWS_PER_TURN, LONGEST_TURN, Setup, entry_number, place_of

COVERED = (
    "players goal head_start bonus_values bonus_counts no_dice_cards fill_cards must_bust_cards vengeance_cards "
    "double_trouble_cards fill_bonus vengeance_penalty draw ending rounds must_bust_penalty combo_five "
    "must_bust_risks_carry vengeance_hits_drawer max_length pace single_one single_five triples straight "
    "three_pairs two_triples four_and_pair four_of_a_kind five_of_a_kind six_of_a_kind"
)
_TOO_MANY_POINTS = 2**28  # below it, doubling and adding still fit in 32 bits

# `dice` is 0 when a card must be drawn. `keep` holds the toss, and then what is kept of it.
GROUP = lane_layout(
    "draws seat score rival last_turn cards_left card phase points carried dice keep entry turn_over",
    deck=MOST_KINDS,
    scores=MOST_PLAYERS,
)
_NO_TOSS = -1


@kernel
def play_in_lanes(setup: Setup, block: Block, groups: Array) -> bool:
    return play_pool(setup, block, groups, start_game, play_step)


@inlined
def start_game(setup: Setup, group: Record, lane: int) -> None:
    rules, rival = setup.rules, 0
    for seat in range(1, rules.players):
        group.scores[seat, lane] = rules.head_start[seat]
        rival = max(rival, rules.head_start[seat])
    group.score[lane], group.rival[lane], group.last_turn[lane] = rules.head_start[0], rival, rules.last_turn
    group.draws[lane] = group.seat[lane] = group.points[lane] = group.dice[lane] = group.cards_left[lane] = 0


@inlined
def play_step(setup: Setup, groups: Array) -> int:
    for number in range(len(groups)):
        draw_card(setup.rules, groups[number])
    look_up(setup, groups)
    for number in range(len(groups)):
        toss_dice(setup, groups[number])
    for number in range(len(groups)):
        set_aside(setup.rules, groups[number])
    look_up(setup, groups)
    for number in range(len(groups)):
        stop_or_go_on(setup.rules, groups[number])
    ended = 0
    for number in range(len(groups)):
        ended |= end_turn(setup.rules, groups[number]) << WIDTH * number
    return ended


@inlined
def look_up(setup: Setup, groups: Array) -> None:
    """Short loops let the processor wait for many reads at once."""
    if setup.rules.has_tables:
        for number in range(len(groups)):
            group = groups[number]
            scores, phase = (load(group.score), load(group.rival)), load(group.phase)
            store(group.entry, place_of(setup.rules, load(group.seat), scores[0], scores[1], phase, load(group.points)))
        for number in range(len(groups)):
            store(groups[number].entry, entry_number(setup.pages, load(groups[number].entry)))
        for number in range(len(groups)):
            store(groups[number].entry, setup.entries[load(groups[number].entry)])


@inlined
def luck(group: Record, needed: Mask, ways: Lanes) -> Lanes:
    draws = load(group.draws)
    store(group.draws, draws + where(needed, 1, 0))
    return below(draw(load(group.key), load(group.other_key), load(group.length) * DRAWS_PER_TURN + draws), ways)


@inlined
def by_card(table: Array, kinds: int, card: Lanes) -> Lanes:
    return pick(table, card) if kinds <= WIDTH else table[card]


@inlined
def draw_card(rules: Record, group: Record) -> None:
    drawing, left = load(group.dice) == 0, load(group.cards_left)
    shuffling = left == 0
    left = where(shuffling, rules.deck_size, left)
    if bits(shuffling):
        for kind in range(rules.kinds):
            store(group.deck[kind], where(shuffling, rules.deck[kind], load(group.deck[kind])))
    place, card = luck(group, drawing, left), spread(rules.kinds - 1)
    removed = where(drawing, 1 - rules.independent, 0)
    for kind in range(rules.kinds - 1):
        up_to_kind = load(group.deck[kind])
        beyond = where(up_to_kind > place, -1, 0)
        card += beyond
        store(group.deck[kind], up_to_kind - (beyond & removed))
    store(group.cards_left, left - removed)
    store(group.card, where(drawing, card, load(group.card)))
    store(group.phase, where(drawing, by_card(rules.phase_of, rules.kinds, card), load(group.phase)))
    store(group.carried, where(drawing, load(group.points), load(group.carried)))


@inlined
def toss_dice(setup: Setup, group: Record) -> None:
    rules, card, dice = setup.rules, load(group.card), load(group.dice)
    score, rival, entry = load(group.score), load(group.rival), where(card == MUST_BUST, 0, load(group.entry))
    declines = (dice == 0) & (card == VENGEANCE) & ((score > rival) | (entry & DECLINES_VENGEANCE != 0))
    tossing = ~declines & (card != NO_DICE)
    dice = where(dice == 0, 6, dice)
    toss = pick(rules.first_toss, dice) + luck(group, tossing, pick(rules.ways, dice))
    if rules.has_tables:
        kind = setup.class_of[toss]
        choice = setup.rows[(entry >> ROW_SHIFT) * rules.classes + kind]
        keep = setup.keeps[kind * MOST_KEEPS + choice]
    else:
        keep = setup.keep_all[toss]
    store(group.keep, where(tossing, keep, where(declines, _NO_TOSS, 0)))


@inlined
def take_vengeance(rules: Record, group: Record, landed: Mask) -> None:
    lead, me, rival = load(group.rival), load(group.seat), spread(0)
    docked = most(lead - rules.vengeance_penalty, 0)
    for seat in range(rules.players):
        score = where(landed & (load(group.scores[seat]) == lead), docked, load(group.scores[seat]))
        store(group.scores[seat], score)
        rival = most(rival, where(me == seat, 0, score))
    store(group.rival, rival)
    if rules.vengeance_hits_drawer:
        store(group.score, where(landed & (load(group.score) == lead), docked, load(group.score)))


@inlined
def wants_to_stop(rules: Record, group: Record, score: Lanes, points: Lanes, dice: Lanes) -> Mask:
    seat, rival = load(group.seat), load(group.rival)
    counted = points - extra_risk(pick(rules.daring, seat), score, rival) if rules.dares else points
    if rules.players == 2:
        enough = counted >= pick(rules.stop_at, seat << 3 | dice)
    else:
        enough = counted >= rules.stop_at[seat << 3 | dice]
    enough |= load(group.entry) >> dice & 1 != 0
    line = spread(rules.goal)
    if rules.ending == ROUNDS:
        line = where(load(group.length) + 1 == rules.last_turn, 0, 2**31 - 1)
    return (score + points >= line) & (score + points > rival) | enough & (rival < line)


@inlined
def set_aside(rules: Record, group: Record) -> None:
    card, keep, phase = load(group.card), load(group.keep), load(group.phase)
    kept, must_bust = keep > 0, card == MUST_BUST
    points, dice = load(group.points) + (most(keep, 0) >> 3), most(keep, 0) & 7
    fresh_dice = kept & (dice == 0) & (must_bust | (phase == FIRST_DOUBLE_PHASE))
    store(group.phase, where(fresh_dice, SECOND_DOUBLE_PHASE, phase))
    dice = where(fresh_dice, 6, dice)
    filled = kept & (dice == 0)
    points += where(filled, where(card == DOUBLE_TROUBLE, points, by_card(rules.fill_values, rules.kinds, card)), 0)
    landed = filled & (card == VENGEANCE)
    if bits(landed):
        take_vengeance(rules, group, landed)
    banks_now = landed | filled & (card == DOUBLE_TROUBLE)
    store(group.score, load(group.score) + where(banks_now, points, 0))
    store(group.points, where(banks_now, 0, points))
    store(group.dice, dice)


@inlined
def stop_or_go_on(rules: Record, group: Record) -> None:
    """No Dice arrives here as a BUST."""
    card, keep, score, points, dice = (
        load(group.card),
        load(group.keep),
        load(group.score),
        load(group.points),
        load(group.dice),
    )
    busted = keep == 0
    stops = (keep > 0) & ((dice == 0) | (card >= BONUS)) & wants_to_stop(rules, group, score, points, dice)
    safe = busted & (card == MUST_BUST)
    if rules.must_bust_risks_carry:
        safe &= points != load(group.carried)
    score += where(stops, points, where(safe, points * (1 - 2 * rules.must_bust_penalty), 0))
    store(group.score, most(score, 0))
    store(group.points, where(stops | busted, 0, points))
    store(group.dice, where(stops, 0, dice))
    store(group.turn_over, where(stops | busted, 1, 0))


@inlined
def closing_turn(rules: Record, group: Record, over: Mask, at_goal: Mask) -> Lanes:
    last_turn, length = load(group.last_turn), load(group.length)
    if rules.ending != ROUNDS:
        others = rules.players - 1 - (load(group.seat) if rules.ending == EQUAL_TURNS else spread(0))
        fixed = where(at_goal, where(last_turn == 0, length + others, last_turn), 0)
        last_turn = where(over, fixed, last_turn)
        store(group.last_turn, last_turn)
    return last_turn


@inlined
def end_turn(rules: Record, group: Record) -> int:
    over, me, score = load(group.turn_over) != 0, load(group.seat), load(group.score)
    length, highest = load(group.length) + load(group.turn_over), most(score, load(group.rival))
    store(group.length, length)
    store(group.draws, where(over, 0, load(group.draws)))
    if rules.ending == FIRST_TO_GOAL:
        finished = over & (highest >= rules.goal)
    else:
        finished = over & (length == closing_turn(rules, group, over, highest >= rules.goal))

    following = where(over, where(me + 1 == rules.players, 0, me + 1), me)
    own, rival, leaders = spread(0), spread(0), spread(0)
    for seat in range(rules.players):
        theirs = where(me == seat, score, load(group.scores[seat]))
        store(group.scores[seat], theirs)
        own |= where(following == seat, theirs, 0)
        rival = most(rival, where(following == seat, 0, theirs))
        leaders |= where(theirs == highest, 1 << seat, 0)
    store(group.seat, following)
    store(group.score, own)
    store(group.rival, rival)
    too_large = (most(highest, load(group.points)) >= _TOO_MANY_POINTS) | (load(group.draws) >= LONGEST_TURN - 2)
    store(group.winners, where(too_large, NOT_COVERED, where(finished, leaders, 0)))
    return bits(finished | too_large | (length >= rules.max_length))
