"""Tuttugo in a designer's words, for reports."""

from ...base.aliases import Json
from ...engine.definition.words import KeyWords, MetricWords, Words, count_words, switch_words
from ...measure.wording import listed
from .rules import COLOURS, TuttugoRules

_KEYS = {
    "starting_dd": KeyWords("starting DD", "{} DD", "more starting DD"),
    "die": KeyWords("faces of the die"),
    **{f"die.{colour}": count_words(f"{colour} face") for colour in COLOURS},
    "die.tuttugo": count_words("T face"),
    "stake": KeyWords("price of a chip", "a chip price of {} DD", "dearer chips"),
    "steal": KeyWords("size of a steal", "a steal of {} DD", "a larger steal", {0: "no stealing"}),
    "first_ante": KeyWords("first ante", "a first ante of {} DD"),
    "ante_step": KeyWords(
        "ante's step", "an ante step of {} DD", "a steeper ante", {0: "an ante that does not step up"}
    ),
    "ante_factor": KeyWords("ante's multiplier", "an ante multiplier of {}", "a steeper ante"),
    "ante_cap": KeyWords("ceiling on the ante", "an ante ceiling of {} DD", special={0: "no ceiling on the ante"}),
    "pace.round": KeyWords("seconds a round", "{} second(s) a round", "slower play"),
    "broke_tuttugo_counts": switch_words(
        "a broke roller's T counts as a full T",
        "a broke roller's T counting in full",
        "a broke roller's T only stealing",
    ),
    "double_flips_twice": switch_words(
        "a double T flips the direction twice", "a double T flipping twice", "a double T flipping once"
    ),
    "streak_resets": switch_words(
        "a double T clears the streak", "a double T clearing the streak", "a streak that outlasts a double T"
    ),
    "lone_holder_wins": switch_words(
        "the only holder wins at once", "the only holder winning at once", "the only holder having to take the pot"
    ),
    "games": KeyWords("most games of practice", "up to {} games of practice", "more practice"),
    "colour": KeyWords("favourite colour", "a liking for {}"),
}

_TIMES = "time(s) a game"
_METRICS = {
    "comeback_rate": MetricWords("comebacks", "the poorer finalist wins", "heads-up(s) in 100"),
    "heads_up_rate": MetricWords("games that reach heads-up", "there is a heads-up in"),
    "heads_up_rounds": MetricWords("the heads-up", "the heads-up lasts", "", "longer heads-ups", "shorter heads-ups"),
    "peak_ante": MetricWords("the highest ante", "the ante climbs to", "", "higher antes", "lower antes"),
    "peak_ante_paid": MetricWords(
        "the highest ante paid", "the highest ante paid is", "", "higher antes paid", "lower antes paid"
    ),
    "ante_capped_share": MetricWords(
        "antes not paid in full", "the ante is not paid in full in", "heads-up round(s) in 100"
    ),
    "largest_pot": MetricWords("the largest pot", "the pot reaches", "", "larger pots", "smaller pots"),
    "first_broke_round": MetricWords(
        "the wait until someone is broke",
        "someone first goes broke after",
        more="a longer wait until someone is broke",
        less="a shorter wait until someone is broke",
    ),
    "rounds_broke": MetricWords(
        "{seat}'s time spent broke", "{seat} sits broke for", "", "{seat} more time broke", "{seat} less time broke"
    ),
    "rounds_out": MetricWords(
        "{seat}'s time out of the game",
        "{seat} is out and watching for",
        more="{seat} more time out of the game",
        less="{seat} less time out of the game",
    ),
    "steals": MetricWords("steals", "a broke player steals", _TIMES),
    "rescues": MetricWords("rescues", "a player is rescued", _TIMES),
    "reversals": MetricWords("reversals", "the direction changes", _TIMES),
    "revived_winner_rate": MetricWords("winners who had been broke", "the winner had been broke in"),
}

_OF_THE_BROKE = ("rounds_broke", "steals", "revived_winner_rate")
_RULED_OUT = {
    2: (*_OF_THE_BROKE, "rescues", "rounds_out", "comeback_rate", "heads_up_rate", "reversals"),
    3: _OF_THE_BROKE,  # the first to go broke leaves two holders, and so is out
}


def _rules_out(rules: Json, metric: str) -> bool:
    return metric in _RULED_OUT.get(rules["players"], ())


def _assumption(rules: TuttugoRules) -> str:
    faces = listed(rules.die.text)
    return f"the printed rules do not list the die's faces, so this assumes {faces}. Another die gives other figures."


WORDS = Words(
    key=_KEYS.get,
    metrics=_METRICS,
    policies={
        "likeliest": "picking the likeliest chip",
        "unlikeliest": "picking the least likely chip",
        "random": "picking at random",
        "learned": "learned play",
        "favourite": "picking {colour}",
    },
    rules_out=_rules_out,
    assumption=_assumption,
    assumed="die",
    terms={
        "seat": "Seat 1 rolls first.",
        "comeback": "A comeback is a win by the one of the last two players who began their heads-up with fewer DD.",
        "holder": "A holder is a player who has DD.",
    },
)
