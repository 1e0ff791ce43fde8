"""How often each figure's 95% interval holds the truth. `python benchmarks/interval_coverage.py [SEEDS]`"""

import sys
from collections import Counter
from typing import Any

import tuttugo_sim as ts

SIZES = (20, 100, 1000, 4000)
TRUE_GAMES = 2_000_000
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "Tuttugo": ("tuttugo", {}),
    "Tuttugo, where few games finish": ("tuttugo", {"max_length": 7}),
    "Fill or Bust": ("fill-or-bust", {"goal": 3000}),
}


def coverage(game: str, rules: dict[str, Any], games: int, seeds: int, truth: list[Any]) -> dict[str, str]:
    """By metric: how often the interval holds the truth, and how often the run warns of that metric."""
    held, seen, warned = Counter[str](), Counter[str](), Counter[str]()
    for seed in range(seeds):
        run = ts.run(game, rules=rules, games=games, seed=seed, threads=1)
        warning = " ".join(note for note in run.notes if note.startswith("Too few games"))
        for figure, true in zip(run._record.figures, truth, strict=True):
            if figure.value is not None:
                seen[figure.metric] += 1
                held[figure.metric] += (figure.low is None or figure.low <= true.value) and (
                    figure.high is None or true.value <= figure.high
                )
                warned[figure.metric] += figure.metric in warning.replace(",", " ").replace(".", " ").split()
    return {name: f"{held[name] / count:6.1%} ({warned[name] / count:4.0%})" for name, count in seen.items()}


def paired_coverage(games: int, seeds: int, truths: tuple[float, float]) -> str:
    """Of a change in length on shared luck, and of a share of wins in a tournament."""
    changes, shares = [], []
    for seed in range(seeds):
        change, share = paired(games, seed)
        changes.append(change.low <= truths[0] <= change.high)
        shares.append(share.low <= truths[1] <= share.high)
    return f"{sum(changes) / seeds:6.1%} {sum(shares) / seeds:6.1%}"


def paired(games: int, seed: int) -> tuple[Any, Any]:
    keys: dict[str, Any] = {"games": games, "seed": seed, "threads": 1}
    changes = ts.compare({"ante_step": 1}, {"ante_step": 0}, game="tuttugo", metrics="core", **keys)._study.rows
    rules = {"players": 2, "die.blue": 3}
    shares = ts.tournament("tuttugo", rules=rules, policies=["likeliest", "unlikeliest"], **keys)._study.rows
    return (
        next(row.figure for row in changes if row.figure.metric == "length"),
        next(row.figure for row in shares if row.setting["policy"] == "likeliest"),
    )


def main(seeds: int) -> None:
    for title, (game, rules) in CASES.items():
        truth = list(ts.run(game, rules=rules, games=TRUE_GAMES, seed=seeds)._record.figures)
        columns = [coverage(game, rules, games, seeds, truth) for games in SIZES]
        print(f"\n{title}: held (warned)\n{'games':20}", *(f"{games:13,}" for games in SIZES))
        for metric in columns[-1]:
            print(f"{metric:20}", *(f"{column.get(metric, ''):13}" for column in columns), flush=True)
    change, share = paired(TRUE_GAMES, seeds)
    print("\nA paired change in length, and a tournament's share of wins: held")
    print(f"{'':20}", *(paired_coverage(games, seeds, (change.value, share.value)) for games in SIZES[:3]))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
