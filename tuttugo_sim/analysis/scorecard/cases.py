"""A study's scorecard: a case for each size of table or other circumstance, and in it a column for each proposal."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ...base.aliases import Json, Setting
from ...base.containers import distinct, part_of
from ...experiment.goals.targets import MET, Quantity
from ...store.proposals import varied_keys
from ...store.records import Proposal, RunRecord
from ...store.study import Study
from .entries import NOTICED, Entry, entry, rows_of
from .overturning import WEIGHTIEST_FIRST, overturns


@dataclass(eq=False)
class Column:
    """One proposal in one case."""

    proposal: Proposal
    run: RunRecord  # whose figures are shown
    choice: Setting  # the swept keys in which it differs from the base
    is_same: bool  # it has the base's rules and players
    entries: list[Entry]

    @property
    def weight(self) -> float:
        """How much a player would notice of it."""
        return sum(abs(each.steps) for each in self.entries if each.change in NOTICED)


@dataclass(eq=False)
class Case:
    """The proposals that are set against one run of the base rules."""

    setting: Setting  # what tells it from the other cases
    base: RunRecord | None  # None if the base rules cannot be played
    columns: list[Column]
    lead: Column  # the one that the verdict is about

    @property
    def changed_columns(self) -> list[Column]:
        """Its columns, less one that only repeats the base beside others."""
        return [each for each in self.columns if each.run is not self.base] or self.columns


class Scorecard:
    """It shows the figures of players who adapt if those overturn the verdict. It has no cases if nothing changes."""

    def __init__(self, study: Study) -> None:
        self.study = study
        runs = study.all_runs
        self._picked = {each.run for each in study.recommendations}
        in_question = [each for each in study.proposals if each.run in self._picked or not self._picked]
        found = [(each, overturn) for each in in_question for overturn in overturns(study, each)]
        found.sort(key=lambda each: WEIGHTIEST_FIRST.index(type(each[1])))
        self._overturned = found[0][0] if found else None
        self.overturn = found[0][1] if found else None

        groups: defaultdict[Any, list[Proposal]] = defaultdict(list)
        for proposal in study.proposals:
            groups[runs[proposal.run].players if proposal.base is None else runs[proposal.base]].append(proposal)
        self.cases = [self._case(proposals) for proposals in groups.values()]
        if self.cases:
            self._name_cases()
            self._pick_leads()

    def sides(self, proposal: Proposal) -> tuple[RunRecord | None, RunRecord]:
        """The base and the proposal, as the players whose figures are shown have played them."""
        if self.overturn and proposal.adapted:
            base, run = proposal.adapted
            return self.study.adapted[base], self.study.adapted[run]
        runs = self.study.all_runs
        return None if proposal.base is None else runs[proposal.base], runs[proposal.run]

    def _case(self, proposals: list[Proposal]) -> Case:
        study = self.study
        base, _ = self.sides(max(proposals, key=lambda each: bool(each.adapted)))
        runs = [base if base and each.run == each.base else self.sides(each)[1] for each in proposals]
        rows = rows_of(study, *runs, *filter(None, [base]))

        columns = []
        for proposal, run in zip(proposals, runs, strict=True):
            choice = {key: value for key, value in run.setting.items() if not base or base.setting.get(key) != value}
            is_same = bool(base and run.plays_like(base)) and not proposal.has_other_code
            entries = [entry(study, quantity, base, run, is_same) for quantity in rows]
            columns.append(Column(proposal, run, choice, is_same, entries))
        return Case({}, base, columns, columns[0])

    def _name_cases(self) -> None:
        samples = [case.base or case.lead.run for case in self.cases]
        keys = varied_keys(samples)
        for case, sample in zip(self.cases, samples, strict=True):
            case.setting = part_of(sample.setting, keys)

    def _pick_leads(self) -> None:
        """What is recommended leads, or the nearest miss, or what was overturned, or else the largest change."""
        largest = max(self.columns, key=lambda each: (each.proposal is self._overturned, each.weight))
        for case in self.cases:
            case.lead = max(
                case.columns,
                key=lambda each: (each.proposal.run in self._picked, each.choice == largest.choice, each.weight),
            )

    @property
    def leads(self) -> list[Column]:
        """Those of the cases."""
        return [case.lead for case in self.cases]

    @property
    def columns(self) -> list[Column]:
        """Those of all the cases."""
        return [column for case in self.cases for column in case.columns]

    @property
    def has_options(self) -> bool:
        """Whether any case has several proposals."""
        return len(self.columns) > len(self.cases)

    @property
    def runs(self) -> list[RunRecord]:
        """Those whose figures are shown, the bases first."""
        return distinct([*(case.base for case in self.cases if case.base), *(each.run for each in self.columns)])

    @property
    def subject(self) -> Quantity:
        """The figure to picture: the first that the designer asked about, or else the first to change."""
        entries = self.first_case.lead.entries
        noticed = [each.quantity for each in entries if each.change in NOTICED]
        return [*self.study.quantities, *noticed, entries[0].quantity][0].one_seat()

    @property
    def first_case(self) -> Case:
        """The one to show first: one that needs a change and gets it, at the table nearest to the usual size."""
        study = self.study

        def dullness(case: Case) -> tuple[bool, bool, int]:
            was_fine = bool(study.targets and case.base and study.verdict(case.base) == MET)
            return case.lead.is_same, was_fine, abs(case.lead.run.players - study.main.players)

        return min(self.cases, key=dullness)

    @property
    def closer_look(self) -> int:
        """The place in `all_runs` of the run that a report looks at closely."""
        return self.first_case.lead.proposal.run if self.cases else self.study.reference

    def to_json(self) -> list[Json]:
        """An entry for each figure of each column."""
        return [each.to_json() | {"point": column.run.setting} for column in self.columns for each in column.entries]
