"""The job: all that is needed to play games and measure them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...base.containers import distinct, without
from ...base.errors import InputError, PolicyError
from ...base.rules import Rules
from ...jit import cache
from ...measure.columns import Columns
from ...measure.drama import SKILL
from ...measure.wording import listed
from ...plugins.house import entries
from ...plugins.house.rule import HouseRule
from ...plugins.metric.metric import OwnMetric
from ...plugins.plugin import Plugin
from ...plugins.policy import LEARNED, MISTAKES, Lineup, Policy
from ...plugins.policy_calls import entry_for
from ...plugins.window.named import add_decision
from ..definition.descriptor import Descriptor, Note
from .learner_limits import check_can_learn
from .seating import in_seat_order, seated


@dataclass(frozen=True, eq=False)
class Job:
    """A game, its rules, house rules, a policy for each seat and a seed: all that decides game K, for every K."""

    game: Descriptor
    rules: Rules
    policies: Lineup  # pinned: one for all seats, or one per seat
    seed: int
    core: bool = False
    house_rules: tuple[HouseRule, ...] = ()  # pinned, in the order that they are called
    own_metrics: tuple[OwnMetric, ...] = ()  # pinned
    practice: tuple["Job", ...] = ()  # the games in which its learners learn, if those are not its own
    requested: tuple[str, ...] = ()  # the metrics to work out that need further play. They change no game

    @property
    def seats(self) -> Lineup:
        """The policy in each seat."""
        return seated(self.policies, self.rules)

    @property
    def plugins(self) -> tuple[Plugin, ...]:
        """Those that decide the games."""
        return (*self.policies, *self.house_rules)

    def in_seat_order(self) -> "Job":
        """The same job, however its policies were given."""
        return replace(self, policies=in_seat_order(self.policies, self.rules.players))

    def frozen_at(self, rules: Rules | None) -> "Job":
        """With its solved policies solved for `rules`. None lets them adapt."""
        policies = [replace(policy, solved_for=rules) if policy.solved else policy for policy in self.policies]
        return replace(self, policies=tuple(policies))

    def practised_in(self, job: Callable[[], "Job"]) -> "Job":
        """With any learners as they learn in another job, unless they do so already."""
        if self.practice or not (SKILL in self.requested or any(self.in_seat_order().learned_decisions)):
            return self
        return replace(self, practice=(job().in_seat_order(),))

    def with_learners(self) -> "Job":
        """With `learned` in every seat. If that is so already, they keep their limit on practice."""
        learners = [policy for policy in self.policies if policy.is_learned and not policy.own]
        learner = self.game.policies[LEARNED].pinned()
        if len(learners) == len(self.policies):
            learner = replace(learner, given=without(learners[0].given, [MISTAKES]))
        practice = tuple(replace(job, policies=(learner,)) for job in self.practice)
        return replace(self, policies=(learner,), practice=practice)

    def check(self) -> None:
        """Raise whatever would stop this job, without playing or solving."""
        seated(self.policies, self.rules)
        for policy in distinct(self.policies):
            policy.check_for(self.rules)
            policy.identity()  # which reads its parameters
            for each in policy.with_bases:
                for decision in each.code:
                    entry_for(each, decision)
        if self.house_rules:
            self._all_columns()
        learned = distinct(name for names in self.learned_decisions for name in names)
        if learned:
            check_can_learn(self.game, self.house_rules, self.rules, learned)

    @cached_property
    def decisions(self) -> dict[str, str]:
        """The game's and the house rules', by name: the method that asks."""
        return {**self.game.interface.decisions, **self.house_decisions}

    @cached_property
    def learned_decisions(self) -> list[list[str]]:
        """By seat: the decisions that its policy leaves to the learner."""
        return list(map(self.learned_by, self.seats))

    def learned_by(self, policy: Policy) -> list[str]:
        """The decisions that a policy leaves to the learner."""
        printed = () if self.game.origin else self.game.interface.decisions
        return [name for name in self.decisions if policy.learns(name, name in printed)]

    @cached_property
    def house_decisions(self) -> dict[str, str]:
        """Those that its house rules can ask, by name: the method that does. This compiles the rules."""
        found: dict[str, str] = {}
        printed = self.game.interface
        for rule in self.house_rules:
            try:
                for name, form in entries.decisions_of(rule):
                    if name in (*printed.decisions, *printed.synonyms):
                        raise TypeError(f"'{name}' is one of the game's own decisions. Give yours another name")
                    add_decision(found, name, form)
            except TypeError as error:
                place = next(iter(rule.code.values())).place
                raise PolicyError(f"{place}: {rule.subject}: {error}.") from None
        return found

    def columns(self) -> Columns:
        """The columns of its outcome rows."""
        return Columns() if self.core else self._all_columns()

    def _all_columns(self) -> Columns:
        """The game's columns, and then the house rules' memory."""
        columns = self.game.kernel.columns(self.rules)
        names = list(columns.names)
        for rule in self.house_rules:
            for name in rule.columns(self.rules):
                if name in names:
                    raise InputError(
                        f"{rule.subject}: its memory would make a second outcome column named {name}. Rename it.",
                        rule.naming.key,
                    )
                names.append(name)
        further = self.house_rules[0].interface.histograms if self.house_rules else ()
        return replace(columns, names=tuple(names), histograms=columns.histograms + further)

    @property
    def choices_matter(self) -> bool:
        """Whether a policy can affect the result. A house rule can make any choice matter."""
        return not all(map(entries.only_measures, self.house_rules)) or self.game.choices_matter(self.rules)

    def notes(self, seats: Lineup) -> list[Note]:
        """What a reader must know about figures from play by these seats."""
        notes = []
        if not self.choices_matter:
            notes.append(self.game.why_not)
        solved = distinct(policy.with_bases[-1].name for policy in seats if policy.solved)
        if self.house_rules and solved:
            verb = "is" if len(solved) == 1 else "are"
            notes.append(f"{listed(solved)} {verb} solved without the house rules, and may play badly under them.")
        notes += self._notes_on_learning(seats)
        if any(policy.mistakes for policy in seats):
            notes.append("A mistake is a decision made at random, however much is at stake. It may be the right one.")
        return [*self.game.notes(self.rules, seats), *map(Note, notes)]

    def _notes_on_learning(self, seats: Lineup) -> list[str]:
        notes = []
        for policy in seats:
            names = self.learned_by(policy)
            if policy.is_learned and names:
                notes.append("Learned players have learned by practice. They play well, but not perfectly.")
            elif names:
                notes.append(f"{policy.name} does not answer {listed(names, 8)}, so that is learned by practice.")
        return distinct(notes)

    def idle(self, keys: Iterable[str]) -> dict[str, str]:
        """A warning for each of those keys that can have no effect."""
        used_by_house_rules = {key for rule in self.house_rules for key in rule.interface.keys}
        reasons = {key: self.rules.why_idle(key) for key in keys if key not in used_by_house_rules}
        return {key: f"{key} can have no effect, as {why}." for key, why in reasons.items() if why}

    def warnings(self) -> list[str]:
        """What the designer probably did not mean, as far as it shows before play."""
        of_house = [each for rule in self.house_rules for each in rule.interface.warnings(self.rules, rule)]
        return self.game.warnings(self.rules, self.policies) + of_house

    def refuse_house_rules(self, solver: str) -> None:
        """Raises if there are house rules, which no solver can follow."""
        if self.house_rules:
            named = listed(rule.name for rule in self.house_rules)
            raise InputError(
                f"{solver} cannot follow house rules: {named}. Leave them out, or simulate with `run`.",
                HouseRule.naming.key,
            )

    def how_to_see(self, game: int) -> str:
        """How to replay one of its games, as a sentence."""
        same = "rules, house rules and policies" if self.house_rules else "rules and policies"
        return f"To see it, replay with the same {same} and --seed {self.seed} --game {game}"

    @cached_property
    def digest(self) -> str:
        """A name that changes with anything that could change its games, and with the code of its own metrics."""
        code = cache.source_digest(self.game.rules.__module__)
        origin = self.game.origin
        if origin:
            code = cache.digest(code, origin.description, origin.code and origin.code.reuse_key)
        identities = {policy: policy.identity() for policy in self.policies}
        seats = [identities[policy] for policy in self.seats]
        house = [rule.identity() for rule in self.house_rules]
        own = [metric.identity() for metric in self.own_metrics]
        practice = [job.digest for job in self.practice]
        return cache.digest(self.game.name, code, self.rules.flat(), seats, self.seed, self.core, house, own, practice)

    @property
    def tally_key(self) -> str:
        """What must be the same for stored tallies to be reused.

        An own metric can read anything, so tallies that have one serve only the question that played them.
        """
        pins = [metric.pin for metric in self.own_metrics]
        return cache.digest(self.digest, pins) if pins else self.digest

    def tactics(self) -> list[Any]:
        """Each seat's tables. This is where a policy is solved."""
        made = {policy: policy.tactics(self.rules) for policy in self.policies}
        return [made[policy] for policy in self.seats]
