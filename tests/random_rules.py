"""Rule sets drawn from a `random.Random`, or from hypothesis's."""

from tuttugo_sim.games.fill_or_bust.rules import ENDINGS

TUTTUGO_RULINGS = ("broke_tuttugo_counts", "double_flips_twice", "streak_resets", "lone_holder_wins")
FILL_OR_BUST_SWITCHES = ("must_bust_penalty", "combo_five", "must_bust_risks_carry", "vengeance_hits_drawer")
_HOUSE = ("three_pairs", "two_triples", "four_and_pair", "four_of_a_kind", "five_of_a_kind", "six_of_a_kind")


def tuttugo_rules(chance, most_players=12, most_dd=6):
    players = chance.randint(2, most_players)
    die = {colour: chance.randint(0, 3) for colour in ("red", "blue", "green", "yellow", "tuttugo")}
    die[chance.choice(["red", "blue", "yellow"])] += 1
    first_ante = chance.randint(0, 3)
    return {
        "players": players,
        "starting_dd": [chance.randint(1, most_dd) for _ in range(players)],
        "die": die,
        "stake": chance.choice([1, 1, 2, 3]),
        "steal": chance.choice([0, 1, 1, 2]),
        "first_ante": first_ante,
        "ante_step": chance.randint(0 if first_ante else 1, 2),
        "ante_factor": chance.choice([1, 1, 2]),
        "ante_cap": chance.choice([0, 0, 2, 5]),
        "max_length": chance.choice([7, 16, 40, 600, 600]),
    } | {ruling: chance.random() < 0.5 for ruling in TUTTUGO_RULINGS}


def tuttugo_policies(chance, players):
    names = ["likeliest", "unlikeliest", "random", "favourite", "favourite(colour=yellow)"]
    return [chance.choice(names) for _ in range(chance.choice([1, players]))]


def chart(chance, step=50):
    def points(most):
        return step * chance.randint(1, most // step)

    return {
        "single_one": points(150),
        "single_five": chance.choice([0, points(100), points(100)]),
        "triples": [chance.choice([0, points(1000), points(600)]) for _ in range(6)],
        "straight": chance.choice([0, 1500]),
        "combo_five": chance.random() < 0.5,
    } | {name: chance.choice([0, 0, points(2000)]) for name in _HOUSE}


def turn_rules(chance, step=50, most_kinds=4):
    kinds = chance.randint(1, most_kinds)
    cards = {
        f"{kind}_cards": chance.randint(0, 4)
        for kind in ("no_dice", "fill", "must_bust", "vengeance", "double_trouble")
    }
    return (
        chart(chance, step)
        | cards
        | {
            "bonus_values": [step * chance.randint(0, 800 // step) for _ in range(kinds)],
            "bonus_counts": [chance.randint(kind == 0, 9) + 6 * (kind == 0) for kind in range(kinds)],
            "fill_bonus": chance.choice([0, 500, 1000]),
            "vengeance_penalty": chance.choice([0, 300, 2500]),
        }
        | {switch: chance.random() < 0.4 for switch in FILL_OR_BUST_SWITCHES}
    )


def fill_or_bust_rules(chance):
    players = chance.choice([2, 2, 3, 4, 12])
    return turn_rules(chance, chance.choice([50, 50, 7]), chance.choice([3, 3, 25])) | {
        "players": players,
        "goal": chance.choice([500, 1999, 3000]),
        "head_start": [chance.choice([0, 0, 300]) for _ in range(players)],
        "draw": chance.choice(["deck", "independent"]),
        "ending": chance.choice(ENDINGS),
        "rounds": chance.randint(1, 5),
        "max_length": chance.choice([9, 300, 300]),
    }
