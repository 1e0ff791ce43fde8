"""House rules that use every member of a table, at random. `often` is how often, and `size` how large an amount."""

from tuttugo_sim.games import fill_or_bust, tuttugo


def any_seat(table):
    return 1 + int(table.random() * table.players)


def stir(table, *facts):
    """Whatever the rule saw ends up in an outcome column."""
    for fact in facts:
        table.memory.seen = (table.memory.seen * 31 + fact) % 1_000_003


def any_place(table):
    luck = table.random()
    return tuttugo.BOX if luck < 0.2 else tuttugo.POT if luck < 0.4 else any_seat(table)


@tuttugo.house_rule("before_round", memory=["seen"], memory_per_seat=["got", "given"])
def mover(table, often=0.3, size=3):
    stir(table, table.round, table.roller, table.direction, int(table.heads_up), table.pot, table.face, table.price)
    stir(table, table.taker, table.richest, table.poorest)
    for face in range(5):
        stir(table, table.holder_of(face))
    if table.random() < often:
        source, target = any_place(table), any_place(table)
        moved = table.move(source, target, int(table.random() * size))
        table.memory.got[any_seat(table)] += moved
        table.memory.given[table.roller] -= moved
    for seat in table.seats:
        stir(table, table.dd(seat), int(table.is_out(seat)))


mover.also("after_roll")(mover)
mover.also("after_round")(mover)


@tuttugo.house_rule("after_roll")
def turner(table, often=0.3, size=3):
    while table.random() < often / 2:
        table.reroll()
    if table.random() < often / 2:
        table.set_face(int(table.random() * 5))


@tuttugo.house_rule("before_round", memory=["seen"], memory_per_seat=["asked"])
def asker(table, often=0.3, size=3):
    seat = any_seat(table)
    table.memory.asked[seat] += 1
    if table.random() < often and table.ask(seat, "agree"):
        stir(table, table.choose(seat, "number", range(size, size - 2 * seat, -2)))
        stir(table, table.choose_seat(any_seat(table), "whom", [each for each in table.seats if each != seat]))


asker.also("after_roll")(asker)


@tuttugo.house_rule("steal", memory=["seen"])
def robber(table, often=0.3, size=3):
    stir(table, table.face, table.price, table.taker)
    table.move(target=table.roller, source=table.richest if table.random() < often else any_place(table), dd=size)


@tuttugo.house_rule("before_round")
def pricer(table, often=0.3, size=3):
    if table.random() < often:
        table.set_price(int(table.random() * size))


@tuttugo.house_rule("after_round")
def usher(table, often=0.3, size=3):
    if table.random() < often:
        table.set_roller(any_seat(table))
    while table.random() < often / 3:
        table.knock_out(any_seat(table))


@tuttugo.house_rule("after_round")
def closer(table, often=0.3, size=3):
    if table.random() < often / 8:
        table.finish(any_seat(table))
    if table.random() < often / 8:
        table.finish(any_seat(table), 1, any_seat(table))
    if table.random() < often / 4:
        table.finish()


TUTTUGO = (mover, robber, pricer, usher, closer, turner, asker)


@fill_or_bust.house_rule("before_turn", memory=["seen"], memory_per_seat=["got"])
def meddler(table, often=0.3, size=3):
    stir(table, table.turn, table.seat, table.goal, table.turn_points, table.banked, table.leader, table.trailer)
    stir(table, int(table.card_is("bonus")), int(table.card_is("card_1")), len(table.toss), table.toss.count(2))
    stir(table, int(table.card_is("no_dice")), int(table.card_is("vengeance")), int(table.card_is("bonus_2")))
    stir(table, table.dice_left, int(table.is_bust))
    for face in table.toss:
        stir(table, face)
    if table.random() < often:
        seat = any_seat(table)
        table.memory.got[seat] = table.add_score(seat, int((table.random() - 0.5) * size * 100)) % 1000
    if table.random() < often:
        table.add_turn_points(int((table.random() - 0.4) * size * 100))
    for seat in table.seats:
        stir(table, table.score(seat))


for moment in ("after_draw", "after_toss", "before_stop", "on_success", "on_bust", "after_turn"):
    meddler.also(moment)(meddler)


@fill_or_bust.house_rule("after_toss")
def spoiler(table, often=0.3, size=3):
    if table.random() < often / 3:
        table.bust()


@fill_or_bust.house_rule("before_turn")
def skipper(table, often=0.3, size=3):
    if table.random() < often / 2:
        table.skip_turn()


@fill_or_bust.house_rule("after_turn")
def bouncer(table, often=0.3, size=3):
    for seat in table.seats:
        if table.score(seat) >= table.goal and table.random() < often:
            table.add_score(seat, table.goal - table.score(seat) - 50)


@fill_or_bust.house_rule("after_draw")
def dealer(table, often=0.3, size=3):
    if table.random() < often / 2:
        table.redraw()
    if table.random() < often:
        table.set_dice(1 + int(table.random() * 6))


@fill_or_bust.house_rule("after_toss", memory=["seen"])
def juggler(table, often=0.3, size=3):
    before = table.toss
    while table.random() < often / 2:
        table.reroll()
    if table.random() < often:
        table.set_die(int(table.random() * 2 * len(before)) - len(before), 1 + int(table.random() * 6))
    stir(table, table.toss[0], before[0], int(table.is_bust))


@juggler.also("before_stop")
def overrule(table, often=0.3):
    if table.random() < often / 2:
        table.forbid_stop()
    if table.random() < often / 3:
        table.force_stop()


questioner = fill_or_bust.house_rule("before_turn", memory=["seen"], memory_per_seat=["asked"])(
    asker.functions["before_round"]
)
for moment in ("after_toss", "after_turn"):
    questioner.also(moment)(questioner)

finisher = fill_or_bust.house_rule("after_turn")(closer.functions["after_round"])

FILL_OR_BUST = (meddler, spoiler, skipper, bouncer, finisher, dealer, juggler, questioner)
