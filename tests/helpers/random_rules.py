"""Rule sets drawn from a `random.Random`, here called `chance`. Every key of a rules class is drawn by its kind.

A narrowing is only for a key with which games would not end, or not solve, in time.
"""

from contextlib import suppress

import pytest

from tuttugo_sim import InputError
from tuttugo_sim.base.kinds import Choice, ListOf, Real, Span, Switch, Whole
from tuttugo_sim.base.rules import Family
from tuttugo_sim.games.fill_or_bust.cards.own_cards import PROPERTIES
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.scoring.chart import Chart
from tuttugo_sim.games.fill_or_bust.scoring.patterns import proper_pattern
from tuttugo_sim.games.fill_or_bust.solver.endless import can_win_in_any_turn
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import points_problem
from tuttugo_sim.games.fill_or_bust.solver.supported_rules import POINTS, WIN
from tuttugo_sim.games.fill_or_bust.solver.turn.tosses import success_chance
from tuttugo_sim.games.fill_or_bust.solver.win.best_play import win_problem
from tuttugo_sim.games.tuttugo.rules import TuttugoRules

_POINTS = 1_000_000  # a whole number that can be this high is taken for points


def each_seed(quick, in_all):
    """Runs a test for so many values of `seed`. Those after the first `quick` are marked slow."""
    slow = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, in_all)]
    return pytest.mark.parametrize("seed", [*range(quick), *slow])


def some_house_rules(restless, chance, *largest):
    """Some of the restless rules in any order, now and then with amounts that overflow a lane."""
    often = chance.choice([0.05, 0.3, 0.9])
    size = chance.choice([3, 3, 12, 2000, 10**7, 10**11, *largest])
    return [rule(often=often, size=size) for rule in chance.sample(restless, chance.randint(1, len(restless)))]


def _value(kind, default, chance, step):
    """A value of that kind, of about the default's size. Points are multiples of `step`."""
    match kind:
        case Switch():
            return chance.random() < 0.5
        case Choice():
            return chance.choice(kind.options)
        case Real():
            return round(chance.uniform(kind.low, min(2 * default + 1, kind.high)), kind.decimals or 2)
        case Whole() if kind.high >= _POINTS:
            some = step * chance.randint(1, max(2 * default or 2000, step) // step)
            return chance.choice([kind.low, some, some if default else kind.low])
        case Whole():
            return chance.randint(kind.low, min(default + 3, kind.high))
    raise NotImplementedError(kind)


def _list(kind, default, chance, step, length):
    defaults = default if isinstance(default, tuple) else (default,)
    return [_value(kind.item, defaults[place % len(defaults)], chance, step) for place in range(length)]


def own_cards(chance, step=50, most=4, narrowings=None):
    """Some cards of a designer's own. Each property is drawn, or else left to its default."""
    cards = {}
    for number in range(1, chance.randint(0, most) + 1):
        card = cards[f"card_{number}"] = {"count": chance.choice([0, 1, 3, 8])}
        for name, key in PROPERTIES.items():
            if name not in card and chance.random() < 0.35:
                rewards = {"bonus": range(-10 * step, 30 * step, step), "leader_loses": range(0, 30 * step, step)}
                choices = (rewards | (narrowings or {})).get(name)
                card[name] = (
                    chance.choice(choices) if choices else _value(key.kind, 3 if name == "dice" else 0, chance, step)
                )
    return cards


def combinations(chance, step=50):
    """Some patterns of dice, and their points."""
    patterns = ("".join(chance.choices("123456aaabbc", k=chance.randint(1, 6))) for _ in range(chance.randint(0, 4)))
    return {proper_pattern(pattern): step * chance.randint(0, 6 * len(pattern)) for pattern in patterns}


FAMILIES = {"cards": own_cards, "combinations": combinations}


def drawn(model, chance, narrowings=None, keys=None, step=50, longest=4):
    """Valid values for `keys`, or for all. A narrowing lists the values to choose from, or those of each item.

    For a family of keys it is a function of the chance and the step.
    """
    narrowings = narrowings or {}
    defaults = model()
    kinds = {name: key.kind for name, key in model.all_keys.items() if keys is None or name in keys}
    for _ in range(1000):
        rules = {}
        length = chance.randint(0, longest)  # of lists that must be equally long
        for name, kind in kinds.items():
            size = None
            if isinstance(kind, ListOf):
                seats = rules.get("players", defaults.players)
                size = seats if kind.or_single else min(max(length, kind.shortest), kind.longest)
            if isinstance(kind, Family):
                rules[name] = narrowings.get(name, FAMILIES[name])(chance, step)
            elif isinstance(kind, Span):
                rules[name] = chance.choice([[], sorted(chance.randint(0, 40) / 4 for _ in range(2))])
            elif name in narrowings:
                values = [chance.choice(narrowings[name]) for _ in range(1 if size is None else size)]
                rules[name] = values[0] if size is None else values
            elif size is None:
                rules[name] = _value(kind, defaults.value(name), chance, step)
            else:
                rules[name] = _list(kind, defaults.value(name), chance, step, size)
        with suppress(InputError):
            defaults.changed(rules)
            return rules
    raise AssertionError(f"{model.__name__} refuses all that is drawn, so a key needs narrowing")


def tuttugo_rules(chance, most_players=12, most_dd=6, keys=None):
    """Rules of Tuttugo, under which games are short."""
    narrowings = {
        "players": range(2, most_players + 1),
        "starting_dd": range(1, most_dd + 1),
        "max_length": [7, 16, 40, 600, 600],
    }
    return drawn(TuttugoRules, chance, narrowings, keys)


def tuttugo_policies(chance, players):
    """Built-in policies: one for all, or one for each seat."""
    names = ["likeliest", "unlikeliest", "random", "favourite", "favourite(colour=yellow)"]
    return [chance.choice(names) for _ in range(chance.choice([1, players]))]


def chart(chance, step=50):
    """The keys of a scoring chart."""
    return drawn(FillOrBustRules, chance, keys=Chart._fields, step=step)


_HOUSE_LINES = ["straight", "three_pairs", "two_triples", "four_and_pair", "four_of_a_kind", "six_of_a_kind"]


def _scoring_often(step):
    return {"single_one": range(step, 151, step), "dice": [6, 6, 6, 6, 5, 4, 3, 2, 1]}


def _has_short_turns(rules):
    """Whether turns end soon. Otherwise a mean has no standard error to speak of, and solving takes minutes."""
    goes_on = [card for card in rules.deck if card.then in ("choose", "draw", "bank")]
    played = sum(card.count for card in rules.deck if not (card.optional or card.barred_to_leader))
    return sum(card.count * success_chance(rules.chart, card) * card.multiplier**2 for card in goes_on) < 0.6 * played


def is_soon_solved_for_points(keys):
    """Whether the points solver takes these keys, and is quick about it."""
    with suppress(InputError):
        rules = points_problem(FillOrBustRules().changed(keys))
        return len(rules.card_table) < 15 and keys["single_one"] % 50 == 0 and _has_short_turns(rules)
    return False


def _is_soon_won(rules, board, step):
    """Whether the win solver is quick. A final round among scores that often fall takes it minutes."""
    falls = sum(card.count for card in rules.deck if card.on_bust == "subtract") > 0.08 * rules.deck_size
    return can_win_in_any_turn(rules) and board.margin * board.unit <= 28 * step and not (board.margin and falls)


def turn_rules(chance, step=50, most_kinds=4, scope=WIN):
    """The keys that a solver follows, drawn until it has no objection."""
    rewards = {"bonus": range(0, 20 * step, step), "multiplier": [1, 2, 2, 3], "fills": [1, 2, 2, 3]}
    rewards["steals"] = [scope is WIN]
    if scope is POINTS:  # nor would a run agree with it on a card that wins, or that a leader may not play
        rewards |= {"barred_to_leader": [False], "then": ["choose", "draw", "bank", "end"]}
    narrowings = _scoring_often(step) | {
        "goal": [730, 1500],
        "ending": ["first_to_goal", "show_down", "equal_turns"],
        "must_redraw": [False, False, True],
        "triple_multiples": [0, 1, 2],
        **dict.fromkeys(_HOUSE_LINES, range(0, 16 * step, 4 * step)),
        "triples": range(0, 9 * step, step),
        "vengeance_penalty": range(0, 16 * step, step),
        "bank_minimum": [0, 0, 7 * step],
        "opening_minimum": [0, 0, 10 * step],
        "cards": lambda chance, step: own_cards(chance, step, most_kinds, rewards),
    }
    if scope is POINTS:
        narrowings["vengeance_cards"] = [0]
    for _ in range(1000):
        rules = drawn(FillOrBustRules, chance, narrowings, scope.follows, step, most_kinds)
        with suppress(InputError):
            problem = (points_problem if scope is POINTS else win_problem)(built := FillOrBustRules().changed(rules))
            if _has_short_turns(built) and (scope is POINTS or _is_soon_won(built, problem, step)):
                return rules
    raise AssertionError(f"{scope.solver} refuses all that is drawn")


def fill_or_bust_rules(chance):
    """Rules of Fill or Bust, under which games are short."""
    step = chance.choice([50, 50, 7])
    narrowings = _scoring_often(step) | {
        "players": [2, 2, 3, 4, 12],
        "goal": [500, 1999, 3000],
        "head_start": [0, 0, 300],
        "rounds": range(1, 6),
        "max_length": [9, 300, 300],
        "must_redraw": [False, False, True],
        "bank_minimum": [0, 0, 300, 500],
        "opening_minimum": [0, 0, 400, 1000],
        "cards": lambda chance, step: own_cards(chance, step, chance.choice([3, 6, 20])),
    }
    return drawn(FillOrBustRules, chance, narrowings, step=step, longest=chance.choice([3, 3, 25]))
