"""What a rule of thumb may ask about a position, what it may answer, and the words for both."""

from collections.abc import Iterator, Mapping, Sequence

from ...engine.definition.descriptor import Descriptor
from ...engine.definition.words import DecisionWords, FactWords
from ...engine.jobs.job import Job
from ...engine.jobs.learner_limits import local_variables
from ...engine.learning.brain import is_of_seats, locals_at, memory_of
from ...engine.learning.lines import FAR, Aim, Amount, Condition, Line
from ...measure.wording import capital, spaced
from ...plugins.window.position import COMMON_FACTS, FACTS, LOCALS, OPTION_SIZE, OPTIONS
from ...store.records import OTHER_ANSWERS, Habit

_EXTREME = 2**40  # an aim at it, or at minus it, takes the option that has most or least
_MOST_AMOUNTS = 80
_MOST_SUMS = 6
_MOST_FIXED = 12


def order_for(game: Descriptor, habit: Habit, answer: int) -> str:
    """An answer as an order, such as "stop"."""
    words = game.words.decisions.get(habit.decision)
    if words:
        return words.other_answers if answer == OTHER_ANSWERS else words.answers[answer]
    if habit.form == "ask":
        return f"say {'yes' if answer else 'no'} to “{spaced(habit.decision)}”"
    if habit.form == "choose_seat":
        return {0: "choose yourself", 1: "choose the next player"}.get(answer, f"choose the player {answer} seats on")
    return f"choose {answer:,}"


class Features:
    """Those of one decision in one job's games."""

    def __init__(self, job: Job, habit: Habit) -> None:
        decision, usual_answers = habit.decision, [answer for answer, _ in habit.answers]
        self._job, self._decision = job, decision
        facts, memory = job.game.facts(job.rules), memory_of(job)
        self._of_position = [*facts.of_position, *(FactWords(f"“{spaced(name)}”") for name in memory.single)]
        self._of_seat = [*facts.of_seat, *(FactWords(f"“{spaced(name)}”") for name in memory.per_seat)]
        self._score = facts.score

        self.amounts: dict[Amount, FactWords] = dict(list(self._amounts())[:_MOST_AMOUNTS])
        words, form = job.game.words.decisions.get(decision), job.decisions[decision]
        answers = [0, 1] if form == "ask" else [each for each in usual_answers[:_MOST_FIXED] if each != OTHER_ANSWERS]
        self.fixed = [Aim(0, answer) for answer in answers]
        self.aims = {aim: order_for(job.game, habit, aim.value) for aim in self.fixed}
        if form != "ask":
            self.aims |= self._extremes(words)

    def _amounts(self) -> Iterator[tuple[Amount, FactWords]]:
        """Those that have words. `learning/position.py` lays out their places."""
        players = self._job.rules.players
        first = FACTS + COMMON_FACTS
        first_of_seats = first + len(self._of_position)
        for number, words in enumerate(self._of_seat):
            if words.noun or words.clauses:
                own = Amount(first_of_seats + number * (players + 1))
                yield own, words._replace(noun=words.noun and f"your {words.noun}")

        score, noun = first_of_seats + self._score * (players + 1), self._of_seat[self._score].noun
        best_rival = score + (1 if players == 2 else players)
        yield Amount(best_rival), FactWords(f"the best rival's {noun}")
        yield Amount(score, best_rival, -1), FactWords("your lead")

        names = local_variables(self._job.game, self._job.house_rules, self._decision)
        singles = [
            (LOCALS + place, FactWords(f"“{spaced(name)}”"))
            for place, name in enumerate(names[: locals_at(self._job, self._decision)])
            if names.count(name) == 1
        ]
        singles += enumerate(self._of_position, first)
        known = self._job.game.words.decisions.get(self._decision)
        singles += enumerate(known.of_first_option if known else (), OPTIONS + 1)
        yield from ((Amount(place), words) for place, words in singles if words.noun or words.clauses)
        for place, words in [each for each in singles if each[1].noun][:_MOST_SUMS]:
            if words.adds_to_score:
                yield Amount(score, place, 1), FactWords(f"your {noun} plus {words.noun}")

    def _extremes(self, words: DecisionWords | None) -> Mapping[Aim, str]:
        orders = {0: ("choose the lowest number", "choose the highest number")}
        if words:
            orders = dict(enumerate(words.extremes, 1))
        elif is_of_seats(self._job, self._decision):
            nouns = {fact: each.noun for fact, each in enumerate(self._of_seat, OPTION_SIZE) if each.noun}
            choose = "choose the player with the"
            orders = {fact: (f"{choose} lowest {noun}", f"{choose} highest {noun}") for fact, noun in nouns.items()}
        ends = -_EXTREME, _EXTREME
        return {Aim(fact, end): order for fact, both in orders.items() for end, order in zip(ends, both, strict=True)}

    def text_of(self, lines: Sequence[Line]) -> list[str]:
        """A sentence for each line. The first that applies is followed."""
        texts = []
        for conditions, aim in lines:
            opening = "otherwise," if lines[1:] else "always"
            if conditions:
                opening = f"if {' and '.join(map(self._clause, conditions))},"
            texts.append(f"{capital(opening)} {self.aims[aim]}.")
        return texts

    def _clause(self, condition: Condition) -> str:
        amount, low, high = condition
        noun, clauses, _ = self.amounts[amount]
        if clauses:
            return clauses[low]
        if amount.sign < 0 and low <= 0 and high == FAR:
            return f"you are at most {-low:,} behind" if low else "you are not behind"
        if amount.sign < 0 and high < 0:
            return f"you are more than {-high - 1:,} behind" if high < -1 else "you are behind"
        if low == 1:
            return f"{noun} is above 0"
        return f"{noun} is at least {low:,}" if high == FAR else f"{noun} is under {high + 1:,}"
