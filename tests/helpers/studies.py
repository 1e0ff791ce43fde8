"""Experiments of every shape, for the tests that hold for all reports."""

from functools import partial

from support import ROOT

import tuttugo_sim as ts

HOSTILE = "=<script>alert(1)</script> $\\frac{$ | *a* [x](y) _b ../é ```"
HOUSE, BIG = (str(ROOT / "experiments" / name) for name in ("house_rules.py", "big_tables.py"))
ENDLESS = {"max_length": 1}
FILLER = {"minutes": {"min": 3, "max": 15}}
HEIST = {"cards.big_heist": {"count": 6, "bonus": 1500, "leader_loses": 1000}}
tuttugo, fill_or_bust = (partial(ts.sweep, game, games=3000) for game in ("tuttugo", "fill-or-bust"))
search = partial(ts.tune, "tuttugo", games=3000)

STUDIES = {
    "run": partial(ts.run, "tuttugo", games=20_000),
    "run with targets": partial(ts.run, "tuttugo", rules={"stake": 2}, targets=FILLER, games=2000),
    "one game": partial(ts.run, "fill-or-bust", rules={"preset": "farkle", "goal": 3000}, games=1),
    "own card": partial(ts.run, "fill-or-bust", rules=HEIST, games=3000),
    "one key": partial(tuttugo, sweep={"players": [2, 3, 4]}, targets={"minutes": {"max": 3}}),
    "no effect": partial(tuttugo, sweep={"ante_step": [0, 1, 2]}, show=["win_rate.1", "comeback_rate"]),
    "a switch": partial(tuttugo, sweep={"streak_resets": [False, True]}, metrics="core"),
    "base not tried": partial(fill_or_bust, sweep={"goal": [1000, 2000]}, targets={"minutes": {"max": 3}}),
    "seven by thirteen": partial(
        tuttugo, sweep={"players": range(2, 9), "starting_dd": range(2, 15)}, rules={"max_length": 300}, games=200
    ),
    "table sizes": partial(tuttugo, sweep={"players": [2, 3, 4, 6], "starting_dd": [2, 3, 4, 6]}, targets=FILLER),
    "three keys": partial(
        fill_or_bust,
        sweep={"goal": [1000, 2000], "ending": ["show_down", "equal_turns"], "fill_bonus": [0, 500, 1000]},
        show=["minutes"],
        games=500,
    ),
    "a child": partial(
        fill_or_bust,
        policies={1: "threshold(mistakes=0.3)", "others": "by_dice"},
        sweep={"players": [2, 3, 4]},
        show=["win_rate.1"],
    ),
    "best play": partial(fill_or_bust, policies=["threshold"] * 2, sweep={"policy.2.bank_at": [50, 350, 2000]}),
    "decisions": partial(
        fill_or_bust,
        policies=["best_points"],
        variants={"frozen": {"adapt": False}, "adapting": {}},
        sweep={"bonus_values": [[300, 400, 500], [1200, 1600, 2000]]},
        show=["blank_turn_rate"],
    ),
    "house rules": partial(
        tuttugo,
        rules={"players": 6},
        house_rules=[f"{BIG}:stopwatch"],
        own_metrics=[f"{BIG}:longest_wait"],
        variants={"as_printed": {}, "rising_stakes": {"house_rules": [f"{HOUSE}:rising_stakes", f"{BIG}:stopwatch"]}},
    ),
    "text": partial(
        tuttugo,
        title=HOSTILE * 8,
        summary="**Mine** {{x}} <script>alert(2)</script> ![a](http://localhost/a.png) {length: variant==<script>}",
        variants={HOSTILE: {}, HOSTILE[:9]: {"stake": 3}} | {f"_b$${n}" + "w w" * 90: {"stake": 2} for n in range(15)},
        show=["length", "minutes", "seat_gap"],
        games=300,
    ),
    "nothing finishes": partial(tuttugo, rules=ENDLESS, sweep={"stake": [1, 2], "steal": [1, 2]}, games=1),
    "nothing finishes, with targets": partial(tuttugo, rules=ENDLESS, sweep={"stake": [1, 2]}, targets=FILLER),
    "nothing fits": partial(tuttugo, sweep={"players": [3, 4], "stake": [1, 2]}, targets={"minutes": {"min": 50}}),
    "tune": partial(search, sweep={"stake": [1, 2, 3]}, targets={"length": {"max": 12}}),
    "tune finds nothing": partial(
        search, sweep={"starting_dd": [2, 4, 6]}, targets={"minutes": {"max": 2}, "peak_ante": {"min": 6}}
    ),
    "for each": partial(
        search,
        rules={"box_minutes": [10, 20]},
        sweep={"players": [2, 4, 5], "starting_dd": range(2, 10)},
        for_each="players",
        maximise="on_time",
    ),
    "for all": partial(
        search, sweep={"players": [3, 4, 5], "starting_dd": range(2, 8)}, for_all="players", closest={"minutes": 8}
    ),
    "audit": partial(ts.audit, "tuttugo", games=20_000, metrics="core"),
    "tournament": partial(ts.tournament, "fill-or-bust", policies=["threshold", "by_dice", "best_points"], games=2000),
    "level tournament": partial(ts.tournament, "tuttugo", games=500),
    "compare": partial(ts.compare, {"stake": 1}, {"stake": 2}, games=2000),
    "compare with targets": partial(ts.compare, {"stake": 1}, {"ante_cap": 9}, games=2000, targets=FILLER),
    "edition": partial(
        tuttugo,
        kind="edition",
        rules={"box_minutes": [5, 15], "by_players.3.starting_dd": 9, "stake": 2},
        sweep={"players": [3, 4, 5]},
        targets={"seat_gap": {"max": "printed"}},
    ),
    "shortlist": partial(search, sweep={"starting_dd": range(2, 9)}, maximise="lead_changes", minimise="minutes"),
    "strategy": partial(ts.strategy, "tuttugo", games=2000),
    "solve": partial(ts.solve, "tuttugo", rules={"players": 3}),
    "card": partial(ts.solve, "fill-or-bust"),
}
