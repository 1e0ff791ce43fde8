"""Finds the learned players that a job needs: in memory, in the cache, in a result folder, or by practice."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...base.containers import distinct
from ...jit import cache
from ...plugins.policy import Policy
from ..jobs.job import Job
from ..jobs.simulation import Simulation
from .brain import Brain
from .player import Player
from .practice import practise

PLAYERS = "players"  # the folder, in the cache and in a result
_MOST_IN_MEMORY = 64
_MOST_TABLES = 24  # of a tournament's, at which a player practises

_in_memory: OrderedDict[str, Player] = OrderedDict()
_result_folders: list[Path] = []


def simulation_of(job: Job, tactics: Any = None, players: Sequence[Player | None] | None = None) -> Simulation:
    """The job, ready to play. Its tactics are solved and its players learned, unless they are given."""
    by_seat = players_of(job) if players is None else players
    brains = {player: Brain(job, player) for player in by_seat if player}
    return Simulation(job, tactics, [player and brains[player] for player in by_seat])


def players_of(job: Job) -> list[Player | None]:
    """Each seat's, if it has a decision to learn."""
    return [source.player() if source else None for source in _sources(job)]


def files_of(job: Job) -> dict[str, bytes]:
    """A job's players as files of a result, by their names."""
    return {each.file_name: each.player().to_bytes() for each in _sources(job) if each}


def look_for_players_in(folder: Path) -> None:
    """Has a result folder's players used, in place of learning them again."""
    if (folder / PLAYERS).is_dir() and folder.resolve() not in _result_folders:
        _result_folders.append(folder.resolve())


class _Source:
    """Where one player comes from: all that decides it, and so its file."""

    def __init__(self, job: Job, games: int | None) -> None:
        tables = [each for each in job.practice or [job] if any(each.learned_decisions)]
        tables = tables[:: -(-len(tables) // _MOST_TABLES)]
        self._jobs = list(map(_for_practice, tables))
        self._games = games
        self.file_name = f"{PLAYERS}/{cache.digest([each.digest for each in self._jobs], games)}.npz"

    def player(self) -> Player:
        player = _in_memory.pop(self.file_name, None) or next(filter(None, map(Player.from_bytes, self._files())), None)
        if not player:
            player = practise(self._jobs, self._games)
            cache.save(self.file_name, player.to_bytes())
        _in_memory[self.file_name] = player
        if len(_in_memory) > _MOST_IN_MEMORY:
            _in_memory.popitem(last=False)
        return player

    def _files(self) -> Iterator[bytes]:
        yield cache.load(self.file_name) or b""
        for folder in _result_folders:
            with suppress(OSError):
                yield (folder / self.file_name).read_bytes()


def _sources(job: Job) -> list[_Source | None]:
    """Each seat's. Seats share a player unless they differ in `games`."""
    seats = [policy if names else None for policy, names in zip(job.seats, job.learned_decisions, strict=True)]
    by_games = {games: _Source(job, games) for games in distinct(policy.practice_games for policy in seats if policy)}
    return [by_games[policy.practice_games] if policy else None for policy in seats]


def _for_practice(job: Job) -> Job:
    """With dice of its own, and only what can change who wins. A learned seat practises without its mistakes."""

    def plain(policy: Policy) -> Policy:
        return replace(policy, given={}) if policy.is_learned and not policy.base else policy

    seed = int(cache.digest("practice", job.seed), 16) % 2**62
    return replace(job, policies=tuple(map(plain, job.seats)), seed=seed, core=True, own_metrics=(), practice=())
