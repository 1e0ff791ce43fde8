"""The kernel of an own game, which plays a turn at each step."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.errors import PolicyError
from ..engine.kernel.decisions import OwnPolicies, chances_of_mistakes, own_policies
from ..engine.kernel.game import Kernel
from ..engine.kernel.recording import column_names, write_outcome
from ..engine.kernel.rule_values import RuleValues, rule_values
from ..engine.kernel.spectating import show_turn
from ..jit import cache
from ..jit.steps import StepError, StepKernel, Watcher, rarely, step
from ..jit.steps.machine.lanes import Host, current
from ..measure.columns import CORE_COLUMNS, Columns
from ..plugins.libraries import is_library_file, nested_place
from ..plugins.policy import Lineup
from ..plugins.watchdog import leave_loop_if_abandoned
from ..plugins.window.record import WINDOW
from .dealer import KernelDealer, Outline
from .description import Description
from .game import Game
from .in_play import OwnGameInPlay, OwnRules, classes_for, stored_name
from .story import OwnNarrator

if TYPE_CHECKING:
    from ..plugins.capture.classes import ClassSnapshot

SIGNS = ("above", "below")  # for each count, the finished games in which it was above 0, and below, are tallied


class Setup(NamedTuple):
    """What the steps read as `game.setup`."""

    decides_at_random: Array  # by decision: whether any seat ever does
    shows_options: bool  # whether any policy may read them
    shows_locals: bool  # whether any seat learns
    mistakes: Array | None
    own: OwnPolicies | None


class OwnKernel:
    """The parts of the kernel for one snapshot of a class. Without one it has only columns, for a stored result."""

    def __init__(self, description: Description, code: "ClassSnapshot | None") -> None:
        self._description = description
        self._code = code
        self._classes = classes_for(description)
        self._counts = [each for each in description.fields if each.form == "count"]
        self._narrator = OwnNarrator(lambda: self.outline.texts)
        recorder = Watcher()
        recorder.run_after[write_outcome].append(self._count_signs)
        recorder.before(Game._play_one_turn)(_show_turn)
        is_cached = code is not None and not code.opaque
        self._name = cache.digest(description, code and code.reuse_key, code and code.lines)
        self.kernel = Kernel(
            module=__name__ if is_cached else "",
            variety=self._name,
            game=self._classes.game,
            start=lambda game: None,
            advance=self._advance,
            make_setup=self._make_setup,
            recorder=recorder,
            recorded_game=self._classes.game,
            columns=self._columns,
            narrator=self._narrator,
            is_designers=True,
        )

    @cached_property
    def _class(self) -> type[Game]:
        assert self._code
        copy: type[Game] = self._code.load()
        return copy

    @cached_property
    def outline(self) -> Outline:
        """The game's decisions and texts. Finding them shows whatever is wrong with its code."""
        if self._code is None:
            return Outline()
        if self._code.opaque:
            return self._rehearse()
        return cache.kept(f"outlines/{self._name}", self._rehearse)

    def _rehearse(self) -> Outline:
        outline, classes = Outline(), self._classes
        rules = classes.rules()

        def play(values: Any, tables: Any, setup: Any, block: Any) -> None:
            shared = {"rules": RuleValues(classes.rules, values), "tables": tables, "setup": setup, "block": block}
            game = classes.game.in_kernel(block.state, **shared, has_house_rules=False)
            _play(self._instance(game, outline, logs=True))

        numbers = np.zeros((1, 1), np.int64)
        block = _SomeBlock(numbers, numbers, numbers[0], np.zeros(1, WINDOW)[0])
        try:
            StepKernel(play, scalar=True).rehearse(
                rule_values(rules), classes.game.tables_for(rules), Setup(numbers[0], True, True, None, None), block
            )
        except StepError as error:
            raise PolicyError(_refusal(self._description.name, error)) from None
        return outline

    def _instance(self, game: OwnGameInPlay, outline: Outline, logs: bool) -> Game:
        """The designer's class on the games of the kernel that is being written."""
        window = game.block.window
        current.get().host = Host(
            game.block.room, window.culprits, lambda: leave_loop_if_abandoned(window), texts=outline.texts
        )
        return self._class._playing(self._description, game, KernelDealer(game, outline, logs))

    def _advance(self, game: OwnGameInPlay) -> None:
        outline = deepcopy(self.outline)
        _play(self._instance(game, outline, logs=self._narrator in current.get().watchers))

    def _make_setup(self, rules: OwnRules, seats: Lineup, tactics: Sequence[object]) -> Setup:
        decisions = list(self.outline.decisions)
        made = [{*policy.code, *policy.learner} for policy in seats]
        at_random = [
            any(policy.mistakes for policy in seats) or any(name not in each for each in made) for name in decisions
        ]
        learns = any(policy.learner for policy in seats)
        codes = [code for policy in seats for code in policy.code.values()]
        return Setup(
            decides_at_random=np.array(at_random, np.int64),
            shows_locals=learns,
            shows_options=learns
            or any(code.opaque or "options" in code.texts.union(code.first_uses) for code in codes),
            mistakes=chances_of_mistakes(seats),
            own=own_policies(dict(enumerate(seats)), decisions),
        )

    def _columns(self, rules: OwnRules) -> Columns:
        curves = tuple(f"{each.name} {sign}" for each in self._counts for sign in SIGNS)
        names = column_names(self._classes.game, rules)
        return Columns(names, histograms=(*CORE_COLUMNS, "ticks"), curves=curves, curve_steps=1)

    def _count_signs(self, game: OwnGameInPlay, outcome: Any) -> None:
        for place, each in enumerate(self._counts):
            value, is_finished = _value_of(game, each.name), game.winners.bits != 0
            game.block.curves[0][2 * place] += is_finished & (value > 0)
            game.block.curves[0][2 * place + 1] += is_finished & (value < 0)


def _value_of(game: OwnGameInPlay, name: str) -> Any:
    return getattr(game, stored_name(name))


class _SomeBlock(NamedTuple):
    """As much of a block as a rehearsal needs."""

    state: Array
    log: Array
    room: Array
    window: Any
    spectator: None = None


@step
def _play(own: Game) -> None:
    """Plays a turn, and first sets a new game up."""
    game = own._game
    _note_progress(game.block.window)
    if rarely(game.turn == 0):
        own._set_game_up()
    if not game.winners:
        own._play_one_turn()


def _show_turn(own: Game) -> None:
    show_turn(own._game, own._game.seat)


def _note_progress(window: Any) -> None:
    """Counts a turn, so that one which never ends can be told from many."""
    with current.get().once_for_all():
        window.turns += 1


def _refusal(name: str, error: StepError) -> str:
    """The message for code that cannot be compiled: the line at fault, and the designer's lines that led to it."""
    callers = [place for place in error.callers if not is_library_file(place.rpartition(", line")[0])]
    end = "" if error.reason.endswith((".", "?")) else "."
    place = nested_place(callers[-1] if callers else error.place, error.place)
    return f"{place}: {name} cannot be compiled: {error.reason}{end}"
