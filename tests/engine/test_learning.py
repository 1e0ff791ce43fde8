"""The policy `learned`."""

import io
from pathlib import Path

import numpy as np
import pytest
from small_games import example, game_file, turn_file
from support import cli, figure, value

import tuttugo_sim as ts
from tuttugo_sim.engine.learning import players
from tuttugo_sim.engine.learning.player import Player
from tuttugo_sim.games import fill_or_bust

FOB = "fill-or-bust"
BRIEF = "learned(games=20000)"
# Seat 1 wins by naming the face of a die that only a variable holds. With `shift`, by naming another.
GUESS = """
shift = ts.key(0, "shift")

def play_turn(self):
    faces = [self.roll(4), self.roll(4)]
    self.finish(1 if self.guess() == (faces[1] + self.shift) % 4 else 2)

def guess(self):
    return self.choose(1, "guess", range(4))
"""


@pytest.fixture
def practices(monkeypatch, tmp_path):
    """The jobs that have been practised in, from a cache that has no player."""
    done, practise = [], players.practise
    monkeypatch.setattr(players, "practise", lambda jobs, games: done.append(jobs[0]) or practise(jobs, games))
    for name in ("_in_memory", "_result_folders"):
        monkeypatch.setattr(players, name, type(getattr(players, name))())
    monkeypatch.setattr(players, "cache", PlayerCache(players.cache))
    return done


class PlayerCache(dict):
    def __init__(self, real):
        self.digest = real.digest

    load, save = dict.get, dict.__setitem__


def forget(cache_too=True):
    players._in_memory.clear()
    if cache_too:
        players.cache.clear()


def wins(run, seat=1):
    return value(run, "win_rate", seat)


@pytest.mark.xdist_group("guess")
def test_it_is_the_default_and_sees_local_variables():
    run = ts.run(game_file(GUESS), games=2000)
    assert run.policies == ["learned"]
    assert wins(run) == 1


@pytest.mark.slow
@pytest.mark.xdist_group("guess")
def test_a_sweep_learns_for_each_setting_unless_it_may_not_adapt(practices, no_reports):
    keys = {"sweep": {"shift": [0, 1]}, "policies": [BRIEF], "games": 1000}
    assert [wins(run) for run in ts.sweep(game_file(GUESS), **keys).runs] == [1, 1]
    assert [wins(run) for run in ts.sweep("mine.py", adapt=False, **keys).runs] == [1, 0]
    assert [job.rules.shift for job in practices] == [0, 1]


@pytest.mark.slow
@pytest.mark.xdist_group("guess")
def test_a_search_learns_under_the_base_rules_and_for_its_answer(practices, no_reports):
    keys = {"sweep": {"shift": range(1, 9)}, "targets": {"win_rate.2": {"min": 0.9}}, "policies": [BRIEF]}
    result = ts.tune(game_file(GUESS), games=1000, **keys)
    assert not result.met  # players who adapt always guess right
    assert practices[0].rules.shift == 0
    assert len(practices) < 8


@pytest.mark.slow
@pytest.mark.xdist_group("guess")
def test_a_player_is_cached_stored_and_learned_again_if_damaged(practices, no_drawing):
    def run(**keys):
        return ts.run(game_file(GUESS), policies=[BRIEF], games=100, **keys)

    run(out="out", threads=1)
    (stored,) = Path("out/players").iterdir()
    first = stored.read_bytes()
    forget(cache_too=False)
    run()
    forget()
    run(out="out")
    assert len(practices) == 1

    forget()
    stored.write_bytes(first[:-200] + bytes(200))
    run(out="out", threads=3)
    assert len(practices) == 2
    assert stored.read_bytes() == first  # for any threads

    arrays = dict(np.load(io.BytesIO(first)))
    arrays["inputs"]["row"][0] = 10**6
    np.savez("edited.npz", **arrays)
    assert Player.from_bytes(first)
    assert Player.from_bytes(Path("edited.npz").read_bytes()) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (['self.ask(1, "idle")', "self.finish(self.roll(2))"], "no choice changed who won"),
        (['self.score[1] += self.ask(1, "idle")'], "came to an end"),
    ],
)
def test_it_stops_at_once_when_there_is_nothing_to_learn(lines, why):
    assert why in cli("run", turn_file(*lines), "--games", 100).stdout


@pytest.mark.slow
def test_a_player_that_loses_to_the_default_is_refused():
    with pytest.raises(ts.InputError, match="fewer than threshold"):
        ts.run(FOB, policies=["learned(games=20)"], games=10)


@fill_or_bust.house_rule("after_turn", memory=["secret"])
def riddle(table):
    table.memory.secret = int(table.random() * 2)
    hints = [int(table.random() * 3), 7]
    is_right = answer_of(table) == hints[0] + table.memory.secret
    table.finish(2 if is_right else 1)


def answer_of(table):
    return table.choose(2, "answer", (0, 1, 2, 3))


@pytest.mark.slow
def test_a_decision_that_a_policy_does_not_answer_is_learned_from_memory_and_variables():
    run = ts.run(FOB, house_rules=[riddle], games=2000)
    assert wins(run, 2) == 1
    assert [note for note in run.notes if "answer" in note and "learned" in note]


def test_a_position_that_is_too_large_to_show_is_refused():
    lists = [f"hand_{number} = [self.roll(6)]" for number in range(11)]
    with pytest.raises(ts.PolicyError, match="hand_[0-9] is beyond"):
        ts.run(turn_file(*lists, 'self.ask(1, "go")'))
    rows = "\n".join(f'row_{number} = ts.row(1000, "r")' for number in range(2))
    with pytest.raises(ts.InputError, match="2,000 numbers"):
        ts.run(turn_file('self.ask(1, "go")', declarations=rows))


def test_it_cannot_be_solved():
    with pytest.raises(ts.InputError, match="cannot be solved"):
        ts.solve("tuttugo", policies=["learned"])


def mean_wins(game, policy, rival, players=2, **keys):
    """The least that its share can be, over all the seats."""
    rules = keys.pop("rules", {}) | {"players": players}
    result = ts.tournament(game, policies=[policy, *[rival] * (players - 1)], rules=rules, **keys)
    return result.standings.set_index("policy").low[policy]


@pytest.mark.slow
def test_tuttugo_with_an_uneven_die():
    rules = {"die.blue": 4, "die.yellow": 0}
    assert mean_wins("tuttugo", "learned(games=100000)", "likeliest", rules=rules, games=100_000) > 0.49


@pytest.mark.slow
def test_it_finds_that_a_rule_makes_stopping_pointless():
    @fill_or_bust.house_rule("on_bust")
    def soft_landing(table):
        if not table.card_is("must_bust"):
            table.add_score(table.seat, table.turn_points * 3 // 4)

    keys = {"house_rules": [soft_landing], "rules": {"goal": 4000}, "games": 50_000}
    assert mean_wins(FOB, "learned(games=100000)", "threshold(bank_at=3000, redraw_below=3000)", **keys) > 0.5


@pytest.mark.slow
def test_a_choice_of_victim_on_a_cluster():
    pytest.importorskip("distributed")
    keys = {"policies": ["learned(games=100000)", "random", "random"], "games": 50_000}
    run = ts.run(example("standoff"), **keys)
    assert figure(run, "win_rate", 1)["low"] > wins(ts.run("standoff.py", policies=["random"]))
    assert ts.run("standoff.py", **keys, scheduler="local", threads=1).to_json() == run.to_json()
