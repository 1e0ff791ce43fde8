"""No key can be forgotten. Every test here takes its keys from a rules class."""

import random
from dataclasses import replace

import pytest
import random_rules

from tuttugo_sim import InputError
from tuttugo_sim.base.kinds import Switch, Whole
from tuttugo_sim.base.rules import rule_key
from tuttugo_sim.games import fill_or_bust, find_game, game_names
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import points_problem
from tuttugo_sim.games.fill_or_bust.solver.supported_rules import POINTS, WIN, cache_name, rules_for_the_win

every_solver = pytest.mark.parametrize(
    "game", [game for game in map(find_game, game_names()) if game.solver], ids=lambda game: game.name
)


def extended(model):
    class Extended(model):
        house_rule: bool = rule_key(False, Switch(), "anything")
        house_fee: int = rule_key(2, Whole(0, 50), "anything")

    return Extended


@every_solver
def test_an_added_key_is_refused_by_name(game):
    rules, seats = extended(game.rules)(players=2, house_rule=True), game.built_in[:1] * 2
    solved = [policy for policy in game.built_in if policy.solved]
    for attempt in (
        *(lambda objective=objective: game.solver.solve(rules, [], objective) for objective in game.solver.objectives),
        lambda: game.solver.odds(rules, seats, []),
        *(lambda use=use: use(rules) for policy in solved for use in (policy.check_for, policy.tactics)),
    ):
        with pytest.raises(InputError, match="does not follow house_rule = true"):
            attempt()
    assert game.solver.quick(rules, seats) is None


@every_solver
def test_an_added_key_at_its_default_changes_nothing(game):
    models, objective = (game.rules, extended(game.rules)), next(iter(game.solver.objectives))
    plain, with_more = (game.solver.solve(model(players=2), [], objective) for model in models)
    assert plain == with_more


@every_solver
def test_every_declared_name_is_a_key_and_stands_once(game):
    for scope in game.solver.objectives.values():
        declared = scope.follows + scope.leaves_out
        assert sorted(declared) == sorted(set(declared) & set(game.rules.all_keys))


def is_refused(followed, rules):
    try:
        followed(rules)
    except InputError:
        return True
    return False


@pytest.mark.parametrize(
    ("scope", "followed"), [(POINTS, points_problem), (WIN, rules_for_the_win)], ids=["points", "win"]
)
def test_a_cache_name_changes_with_just_the_keys_that_are_followed(scope, followed):
    base, chance = extended(fill_or_bust.GAME.rules)(), random.Random(0)
    for key in scope.follows + scope.leaves_out:
        others = (base.changed(random_rules.drawn(type(base), chance, keys=[key])) for _ in range(100))
        # A preset only gives other keys their values.
        others = (rules for rules in others if rules != base and not is_refused(followed, rules))
        other = replace(base, preset="zilch") if key == "preset" else next(others)
        names = {cache_name("any", followed(rules), 0) for rules in (base, other)}
        assert len(names) == (2 if key in scope.follows else 1), key


@pytest.mark.parametrize(
    ("game", "draw"), [("tuttugo", random_rules.tuttugo_rules), ("fill-or-bust", random_rules.fill_or_bust_rules)]
)
def test_the_random_rules_vary_every_key(game, draw):
    drawn = [draw(random.Random(seed)) for seed in range(30)]
    assert [key for key in find_game(game).rules.all_keys if len({str(rules[key]) for rules in drawn}) < 2] == []


@pytest.mark.parametrize("game", game_names())
def test_an_added_key_is_drawn_without_being_listed(game):
    model = extended(find_game(game).rules)
    drawn = [random_rules.drawn(model, random.Random(seed)) for seed in range(30)]
    assert {rules["house_rule"] for rules in drawn} == {False, True}
    assert len({rules["house_fee"] for rules in drawn}) > 2
