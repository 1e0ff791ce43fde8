"""Fill or Bust in a designer's words, for reports."""

from ...base.aliases import Json
from ...engine.definition.words import DecisionWords, FactWords, KeyWords, Words, count_words, switch_words
from .cards.text import card_text
from .rules import FillOrBustRules


def _scores(what: str, article: str = "") -> KeyWords:
    """The words for a line of the chart."""
    thing = f"{article} {what}".strip()
    return KeyWords(f"score for {thing}", f"{{}} points for {thing}", special={0: f"no special score for {thing}"})


def _cards(name: str) -> KeyWords:
    """The words for the count of one kind of card."""
    return count_words(f"{name} card")._replace(
        special={0: f"the {name} cards taken out"},
        special_rules={0: f"Take the {name} cards out of the deck."},
        rule=f"The deck has {{}} {name} card(s).",
    )


_KEYS = {
    "preset": KeyWords(
        "choice of game",
        special={name: f"the {name.title()} rules" for name in FillOrBustRules.presets()}
        | {"printed": "the printed rules"},
    ),
    "goal": KeyWords(
        "goal", "a goal of {}", rule="The goal is {} points.", rule_by_table="The goal is in the table below."
    ),
    "head_start": KeyWords("head start", "a head start of {}", {0: "no head start"}),
    "ending": KeyWords(
        "ending",
        special={
            "first_to_goal": "a win for the first to the goal",
            "show_down": "one last turn for the others once someone reaches the goal",
            "equal_turns": "equal turns for all",
            "rounds": "a fixed number of rounds",
        },
        special_rules={
            "first_to_goal": "The first to reach the goal wins.",
            "show_down": "Once a player reaches the goal, each of the others has one last turn.",
            "equal_turns": "Once a player reaches the goal, play goes on until all have had equally many turns.",
            "rounds": "The highest score after the last round wins.",
        },
    ),
    "rounds": count_words("round"),
    "printed_cards": switch_words("the printed cards are used", "the printed cards", "no printed cards"),
    "bonus_values": KeyWords("bonus values", "bonuses of {}", rule="The Bonus cards are worth {} points."),
    "bonus_counts": KeyWords("numbers of Bonus cards", "{} Bonus cards"),
    "no_dice_cards": _cards("No Dice"),
    "fill_cards": _cards("Fill 1000"),
    "must_bust_cards": _cards("Must Bust"),
    "vengeance_cards": _cards("Vengeance"),
    "double_trouble_cards": _cards("Double Trouble"),
    "fill_bonus": KeyWords("Fill card's bonus", "a Fill card worth {}"),
    "vengeance_penalty": KeyWords("Vengeance penalty", "a Vengeance penalty of {}"),
    "draw": KeyWords("way of drawing", special={"deck": "a shuffled deck", "independent": "independent draws"}),
    "must_bust_penalty": switch_words("Must Bust subtracts", "Must Bust subtracting", "Must Bust adding"),
    "must_bust_risks_carry": switch_words(
        "Must Bust puts carried points at risk",
        "carried points at risk under Must Bust",
        "carried points safe under Must Bust",
    ),
    "vengeance_hits_drawer": switch_words(
        "Vengeance hits a drawer tied for the lead", "Vengeance hitting a tied drawer", "Vengeance sparing its drawer"
    ),
    "dice": KeyWords("number of dice", "{} dice", {1: "1 die"}),
    "single_one": _scores("single 1", "a"),
    "single_five": _scores("single 5", "a"),
    "triples": KeyWords("scores for triples", "triples worth {}"),
    **{f"triples.{face}": _scores(f"three {face}s") for face in range(1, 7)},
    "straight": _scores("straight", "a"),
    **{key: _scores(key.replace("_", " ")) for key in ("three_pairs", "two_triples")},
    **{f"{count}_of_a_kind": _scores(f"{count} of a kind") for count in ("four", "five", "six")},
    "four_and_pair": _scores("four of a kind with a pair"),
    "triple_multiples": KeyWords("multiples for four to six of a kind", "four to six of a kind at {} times the triple"),
    "no_score_toss": _scores("toss with nothing to keep", "a"),
    "combo_five": switch_words("two dice can make a 5", "two dice making a 5", "no 5 made of two dice"),
    "bank_minimum": KeyWords("minimum to bank", "a minimum of {} to bank", special={0: "no minimum to bank"}),
    "opening_minimum": KeyWords("minimum to open", "a minimum of {} to open", special={0: "no minimum to open"}),
    "must_redraw": switch_words(
        "a player must go on after a FILL", "a forced toss after a FILL", "a free choice after a FILL"
    ),
    "bust_streak": KeyWords("streak of blank turns", "a penalty after {} blank turn(s)", {0: "no streak penalty"}),
    "bust_streak_penalty": KeyWords("streak penalty", "a streak penalty of {}"),
    "negative_scores": switch_words("a score can go below 0", "scores below 0", "no scores below 0"),
    "pace.turn": KeyWords("seconds a turn", "{} second(s) a turn"),
    "pace.card": KeyWords("seconds a card", "{} second(s) a card"),
    "pace.toss": KeyWords("seconds a toss", "{} second(s) a toss"),
    "games": KeyWords("most games of practice", "up to {} games of practice"),
    "bank_at": KeyWords("points at which to bank", "banking at {}"),
    "redraw_below": KeyWords("points at which to stop after a FILL", "a stop at {} points after a FILL"),
    "daring": KeyWords("daring when behind", "a daring of {}"),
    "spite": KeyWords("weight on a rival's loss", "a rival's loss weighed at {}", {1: "counting what rivals lose"}),
}


_PROPERTY_NOUNS = {"fills": "number of FILLs", "dice": "number of dice", "leader_loses": "penalty"}


def _key(key: str) -> KeyWords | None:
    match key.split("."):
        case ["cards", name, property_name]:
            card = name.replace("_", " ").title()
            if property_name == "count":
                return _cards(card)
            return KeyWords(f"{card} card's {_PROPERTY_NOUNS.get(property_name, property_name.replace('_', ' '))}")
        case ["combinations", pattern]:
            return _scores("-".join(pattern))
    return _KEYS.get(key)


_METRICS = {
    "comeback_rate": "Comebacks in 100 games",
    "points_per_turn": "An average turn banks",
    "blank_turn_rate": "Turns in 100 that bank nothing",
    "tosses": "Tosses",
    "fills": "FILLs",
    "redraw_rate": "Times in 100 that players go on after a FILL",
    "margin": "The winner leads by",
    "deck_size": "The deck has",
}


def _rules_out(rules: Json, metric: str) -> bool:
    """Whether these rules, as JSON shows them, leave nothing to report of a metric."""
    has_vengeance = rules["vengeance_cards"] and rules.get("printed_cards", True)
    return metric == "deck_size" or (metric.startswith("vengeance_") and not has_vengeance)


_ABOUT = (
    "Players race to a goal in points. Seat 1 plays first.",
    "In a turn you draw a card and toss the dice, and set aside some that score. Then you bank, or toss the rest.",
    "A toss in which nothing scores is a BUST, and loses the turn's points. A turn that banks nothing is blank.",
    "Setting every die aside is a FILL. It earns the card's reward, and you may draw again.",
    "A comeback is a win by someone who was behind when a player first held half the goal.",
)
_DECISIONS = {
    "stop": DecisionWords("when to stop", {1: "stop", 0: "go on"}),
    "keep": DecisionWords(
        "which dice to keep",
        {0: "keep all that score"},
        "leave some that score",
        [("keep the fewest points", "keep the most points"), ("keep the most dice", "keep the fewest dice")],
        [
            FactWords("the toss's full score", adds_to_score=False),
            FactWords("the number of dice that do not score", adds_to_score=False),
        ],
    ),
    "play_card": DecisionWords("whether to play a card", {1: "play the card", 0: "pass the card up"}),
}

WORDS = Words(
    about=_ABOUT,
    key=_key,
    metrics=_METRICS,
    policies={
        "threshold": "“bank at {bank_at}”",
        "by_dice": "“bank by the dice left”",
        "catch_up": "“dare more when behind”",
        "card_counter": "card counting",
        "strategy_card": "the strategy card",
        "best_points": "solved play for points",
        "best_win": "solved play to win",
        "random": "random play",
        "learned": "play learned by practice",
    },
    decisions=_DECISIONS,
    card_text=lambda rules, name: card_text(rules.own_cards[name], rules.dice),
    box={"deck_size": "cards"},
    rules_out=_rules_out,
)
