"""The questions that a designer can ask. A question's name is the `kind` of its experiment and of its result."""

from typing import NamedTuple


class Question(NamedTuple):
    name: str
    takes_sweep: bool = True  # and variants
    searches: bool = False  # for one setting that meets the targets
    ranks_policies: bool = False  # its answer is the ranking: no run or target is of interest alone
    compares: bool = False  # two sides, whose changes join the summary
    is_one_run: bool = False
    is_exact: bool = False
    has_experiment_file: bool = True  # in its folder, from which it can be run again
    search_keys: tuple[str, ...] = ()  # those that its result must have under "search"


RUN = Question("run", is_one_run=True)
SOLVE = Question("solve", is_one_run=True, is_exact=True, has_experiment_file=False)
SWEEP = Question("sweep")
TUNE = Question("tune", searches=True, search_keys=("settings", "tried", "meeting_each_target"))
AUDIT = Question("audit", takes_sweep=False)
TOURNAMENT = Question("tournament", takes_sweep=False, ranks_policies=True, search_keys=("entrants", "ladder"))
COMPARE = Question("compare", compares=True, has_experiment_file=False)
QUESTIONS = {question.name: question for question in (RUN, SOLVE, SWEEP, TUNE, AUDIT, TOURNAMENT, COMPARE)}
