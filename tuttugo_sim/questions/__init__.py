"""The questions that a designer can ask. Each is one class, which owns its checks, its work, its JSON and its page.

The work itself is in `analysis/` and the words are in `reporting/`. Neither asks which question is being answered.
"""

from .compare import Compare
from .experiments import Audit, Edition, ExperimentQuestion, Strategy, Sweep, Tournament, Tune
from .one_run import OneRun, Solve
from .question import Question

RUN = OneRun()
SOLVE = Solve()
COMPARE = Compare()
SWEEP = Sweep()
TUNE = Tune()
AUDIT = Audit()
TOURNAMENT = Tournament()
STRATEGY = Strategy()
EDITION = Edition()

EXPERIMENT_QUESTIONS: dict[str, ExperimentQuestion] = {
    each.name: each for each in (SWEEP, TUNE, AUDIT, TOURNAMENT, STRATEGY, EDITION)
}
QUESTIONS: dict[str, Question] = {each.name: each for each in (RUN, SOLVE, COMPARE, *EXPERIMENT_QUESTIONS.values())}
