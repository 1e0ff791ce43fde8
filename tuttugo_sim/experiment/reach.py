"""Finds the swept keys and the entries of `policies` that reach nobody at the table."""

from collections import defaultdict

from ..base.errors import InputError
from ..engine.job import Job
from ..engine.seating import LAST, OTHERS, places_taken
from ..measure.wording import listed
from .plan import Combination, Plan
from .sweep.keys import HOUSE_RULES, POLICIES, HouseRuleParameter, PolicyParameter, RuleKey, SweptKey
from .sweep.parameters import has_parameter, keys_reaching_a_seat


class Reach:
    """What the keys and entries have reached, over the points of a plan that have been added."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._reaching: set[SweptKey] = set()
        self._tables_missed: dict[SweptKey, set[int]] = defaultdict(set)
        self._overruled: dict[SweptKey, list[str]] = {}  # for a swept list, the elements that are set apart from it
        self._is_seated: dict[str, bool] = defaultdict(bool)  # by the label of an entry

    def add(self, combination: Combination, job: Job) -> None:
        """Take note of one point, whose job is unseated."""
        players = job.rules.players
        for key in combination.values:
            if self._reaches(key, combination, job):
                self._reaching.add(key)
            else:
                self._tables_missed[key].add(players)

        entries = [policy for policy in self._plan.plugins(combination, POLICIES) if policy.place]
        taken = places_taken([policy.place for policy in entries], players)
        for policy in entries:
            self._is_seated[policy.label] |= policy.place in taken

    def check(self) -> None:
        """Refuse a key that reaches nobody at any point, since all its values would play the same games."""
        for key in self._tables_missed:
            if key not in self._reaching:
                raise InputError(f"{key} is swept, but {self._why_nobody(key)}.", str(key))

    def warnings(self) -> list[str]:
        """What reaches less than it seems to. A parameter that only some variants have is no surprise."""
        warnings = []
        for key in self._tables_missed:
            if isinstance(key, PolicyParameter) and key.place:
                warnings.append(f"{key} changes nothing at some points: {self._why_nobody(key)}.")
        for key, elements in self._overruled.items():
            warnings.append(f"the lists that are swept for {key} give way to {listed(elements)}.")
        for label, is_seated in self._is_seated.items():
            if not is_seated:
                warnings.append(f"{POLICIES}: {label} covers no seat, since every seat has another entry.")
        return warnings

    def _reaches(self, key: SweptKey, combination: Combination, job: Job) -> bool:
        match key:
            case PolicyParameter():
                return key in keys_reaching_a_seat(job.policies, combination.values, job.rules.players)
            case HouseRuleParameter():
                return any(has_parameter(rule, key) for rule in job.house_rules)
            case RuleKey(rule, element=None) if isinstance(whole := job.rules.value(rule), tuple):
                rules = self._plan.rule_keys(combination)
                elements = [str(RuleKey(rule, number)) for number in range(1, len(whole) + 1)]
                set_apart = [element for element in elements if element in rules]
                if set_apart and isinstance(rules[rule], tuple):
                    self._overruled[key] = set_apart
                return not set_apart or set_apart != elements
        return True

    def _why_nobody(self, key: SweptKey) -> str:
        tables = f"with {listed(sorted(self._tables_missed[key]), 12, 'or')} players"
        match key:
            case PolicyParameter(place=place) if place in (LAST, OTHERS):
                return f"`{place}` covers no seat {tables}, since every seat has another entry or key"
            case PolicyParameter():
                return "it reaches no seat, since no policy in play has it, or a key for the seat wins over it"
            case HouseRuleParameter():
                return f"that rule is not among the {HOUSE_RULES} at any point"
        return "each of its elements is also set, and an element wins over the whole"
