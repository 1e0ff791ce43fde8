"""Our time for a toss, against OpenSpiel's for a roll of Pig."""

import importlib.util
import time
from pathlib import Path
from random import Random

from measuring import Rows, Speed, mean, race, simulator

_PIG = "OpenSpiel `pig` (a simpler game: one die, no cards)"
_SAMPLE = 2000  # games, from which to learn how many rolls one has
_ROLLOUTS = 20_000


def _open_spiel_rolls() -> Speed:
    """Rolls a second of OpenSpiel's random rollouts, which are in C++."""
    import pyspiel

    game = pyspiel.load_game("pig")
    chance, rolls = Random(1), 0
    for _ in range(_SAMPLE):
        state = game.new_initial_state()
        while not state.is_terminal():
            rolls += state.is_chance_node()
            state.apply_action(chance.choice(state.legal_actions()))
    # Python can reach the evaluator only through a search. Each of its two simulations runs all the rollouts.
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(_ROLLOUTS, 1), 1.0, 2, 100, False, 1, False)

    def rate() -> float:
        started = time.perf_counter()
        bot.mcts_search(game.new_initial_state())
        return 2 * _ROLLOUTS * rolls / _SAMPLE / (time.perf_counter() - started)

    return rate


def open_spiel(_: Path | None) -> Rows:
    """Nanoseconds for a roll or a toss, on one thread."""
    yield ["simulator", "ns per roll or toss"]
    if not importlib.util.find_spec("pyspiel"):
        yield ["OpenSpiel is not installed", ""]
        return
    ours = {metrics: simulator("fill-or-bust", metrics=metrics) for metrics in ("core", "all")}
    rates = race(ours | {_PIG: _open_spiel_rolls()}, turns=3)
    yield [_PIG, f"{1e9 / rates[_PIG]:.0f}"]
    tosses = mean("fill-or-bust", "tosses")
    for metrics in ours:
        yield [f"Fill or Bust, {metrics}", f"{1e9 / rates[metrics] / tosses:.1f}"]
