"""Tuttugo in a designer's words, for reports."""

from ...base.aliases import Json
from ...engine.definition.words import DecisionWords, KeyWords, Words, count_words, switch_words
from ...measure.wording import listed
from .rules import BLUE, COLOURS

_KEYS = {
    "starting_dd": KeyWords(
        "starting DD",
        "{} DD",
        rule="Each player takes {} DD.",
        rule_by_table="Each player takes the DD in the table below.",
    ),
    "die": KeyWords("faces of the die"),
    **{f"die.{colour}": count_words(f"{colour} face") for colour in COLOURS},
    "die.tuttugo": count_words("T face"),
    "stake": KeyWords("price of a chip", "a chip price of {} DD", rule="A chip costs {} DD."),
    "steal": KeyWords("size of a steal", "a steal of {} DD", {0: "no stealing"}),
    "first_ante": KeyWords("first ante", "a first ante of {} DD", rule="The final duel starts with an ante of {} DD."),
    "ante_step": KeyWords(
        "ante's step",
        "an ante step of {} DD",
        {0: "an ante that does not step up"},
        rule="The ante goes up by {} DD each round.",
        special_rules={0: "The ante no longer goes up by a fixed step."},
    ),
    "ante_factor": KeyWords(
        "ante's multiplier", "an ante multiplier of {}", rule="The ante is multiplied by {} each round."
    ),
    "ante_cap": KeyWords("ceiling on the ante", "an ante ceiling of {} DD", special={0: "no ceiling on the ante"}),
    "pace.round": KeyWords("seconds a round", "{} second(s) a round"),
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
    "games": KeyWords("most games of practice", "up to {} games of practice"),
    "colour": KeyWords("favourite colour", "a liking for {}"),
}

_METRICS = {
    "comeback_rate": "Final duels in 100 that the poorer player wins",
    "heads_up_rate": "Games in 100 that reach the final duel",
    "heads_up_rounds": "The final duel lasts",
    "peak_ante": "The ante climbs to",
    "peak_ante_paid": "The highest ante paid",
    "largest_pot": "The largest pot",
    "first_broke_round": "Someone first goes broke after",
    "rounds_broke": "Seat {seat} sits broke for",
    "rounds_out": "Seat {seat} is out and watching for",
    "dd_needed": "The box needs",
    "revived_winner_rate": "Winners in 100 who had been broke",
}

_OF_THE_BROKE = ("rounds_broke", "steals", "revived_winner_rate")
_RULED_OUT = {
    2: (*_OF_THE_BROKE, "rescues", "rounds_out", "comeback_rate", "heads_up_rate", "reversals"),
    3: _OF_THE_BROKE,  # the first to go broke leaves two holders, and so is out
}


def _rules_out(rules: Json, metric: str) -> bool:
    return metric in _RULED_OUT.get(rules["players"], ())


_ABOUT = (
    "Everyone starts with some Dansie Dollars (DD), and the aim is to hold them all. Seat 1 rolls first.",
    "In each round the roller takes the red chip. The next three players who have DD each pay for another colour.",
    "The die decides which colour takes the pot. A T leaves the pot standing, and turns play round.",
    "A player with no DD is broke, but can steal with a T, or win the pot after two Ts in a row.",
    "The last two with DD play a final duel, the heads-up, for a rising ante.",
)
_CHIP = DecisionWords(
    "which chip to pick",
    {colour: f"pick {name}" for colour, name in enumerate(COLOURS) if colour >= BLUE},
    extremes=[("pick the colour with fewest faces", "pick the colour with most faces")],
)

WORDS = Words(
    about=_ABOUT,
    key=_KEYS.get,
    metrics=_METRICS,
    policies={
        "likeliest": "“pick the likeliest chip”",
        "unlikeliest": "“pick the least likely chip”",
        "random": "random picks",
        "learned": "play learned by practice",
        "favourite": "“pick {colour}”",
    },
    decisions={"chip": _CHIP},
    box={"dd_needed": "DD"},
    rules_out=_rules_out,
    assumption=lambda rules: f"a die with {listed(rules.die.text)}",
)
