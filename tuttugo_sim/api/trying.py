"""Quick answers for someone who tries one change after another."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..analysis.printed import printed_job
from ..base.aliases import Keys
from ..base.kinds import Choice
from ..experiment.files.sources import read_experiment
from ..play.replay import COMEBACK, LONGEST, TYPICAL, game_to_watch
from ..questions import EDITION, SWEEP
from ..questions.experiments import ExperimentQuestion
from ..store.records import Example
from .answering import Source, answer
from .questions import single_point
from .results import Result

GAMES = 100_000
_FIRST_GAMES = 5_000
_WHICH = Choice((TYPICAL, LONGEST, COMEBACK))


class Sketch(NamedTuple):
    """An answer that a better one may follow."""

    result: Result
    has_all_games: bool
    has_stand_ins: bool  # its players are not those who were asked for, since those must first learn


def question_for(source: Source, /, **keys: Any) -> ExperimentQuestion:
    """What judges one set of rules: an edition if they differ from the printed ones, or else a plain run."""
    job = single_point(source, keys).base.job
    return SWEEP if printed_job(job).digest == job.frozen_at(None).digest else EDITION


def sharpening(source: Source, /, **keys: Any) -> Iterator[Sketch]:
    """Ever better answers on one set of rules: from a few games, from all, and then with the rows that are slow."""
    question = question_for(source, **keys)

    def answered(more: Keys, in_full: bool = False) -> Result:
        experiment = read_experiment(source, keys | more | {"kind": question.name})[0]
        return answer(question, question.prepare(experiment), "", None, None, in_full=in_full)

    stand_ins = stand_ins_for(source, **keys)
    for games in (_FIRST_GAMES, GAMES):
        yield Sketch(answered(stand_ins | {"games": games}), games == GAMES, bool(stand_ins))
    slow_rows = {"metrics": "drama"} if question is SWEEP else {}
    yield Sketch(answered(slow_rows | {"games": GAMES}, in_full=True), True, False)


def stand_ins_for(source: Source, /, **keys: Any) -> Keys:
    """The keys for players who need no practice, if those of these keys do. The designer's own are preferred."""
    job = single_point(source, keys).base.job
    if not any(job.learned_decisions):
        return {}
    written = [policy for policy in job.game.built_in if policy.file and not job.learned_by(policy.pinned())]
    return {"policies": [written[0].name if written else "random"]}


def watch(source: Source, which: str, /, **keys: Any) -> Example:
    """A game worth watching: a "typical" one, the "longest", or the biggest "comeback"."""
    return game_to_watch(single_point(source, keys).base.job, _WHICH.read("which", which))
