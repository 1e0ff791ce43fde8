"""Every argument and option of the commands, declared once. Values stay text here: the Python API reads them."""

from click import Argument, Option

from ..base.aliases import Keys
from ..base.errors import InputError, add_once, shown


def _argument(name: str, metavar: str, help: str, is_required: bool = True) -> Argument:
    return Argument([name], metavar=metavar, help=help, required=is_required)


def _option(name: str, flag: str, metavar: str | None, help: str, repeats: bool = False) -> Option:
    """`name` is the Python API's. Without a `metavar` it is a switch."""
    return Option([flag, name], metavar=metavar, help=help, multiple=repeats, is_flag=metavar is None)


_GAME_HELP = "A game's name, or file.py or file.py:Name for one of your own."
GAME = _argument("game", "GAME", _GAME_HELP)
SOURCE_GAME = _argument("source", "GAME", _GAME_HELP)
SOURCE_FILE = _argument("source", "FILE", "An experiment in TOML. `init` writes one.")
FOLDER = _argument("folder", "DIR", "A result folder, or a folder of them.")
SHEET = _argument("sheet", "FILE", "CSV or .xlsx: a row per game, with a column of minutes.")
BEFORE = _argument("before", "A", "A rules file, a game's file or a result folder.")
AFTER = _argument("after", "B", "The changed one. Targets are checked on it.")
NEW_FILE = _argument("path", "[FILE]", "Default: GAME.toml.", is_required=False)

# What decides the games.
SET_UP = (
    _option("sets", "--set", "KEY=VALUE", "One rule. Repeatable.", repeats=True),
    _option("rules", "--rules", "FILE", "A TOML file of rules. Later ones win, then --set.", repeats=True),
    _option(
        "policies",
        "--policy",
        "SPEC",
        'name, "name(key=value)" or file.py:name. Once, once per seat, or as 1=SPEC, last=SPEC and others=SPEC.',
        repeats=True,
    ),
    _option(
        "house_rules", "--house-rule", "SPEC", 'file.py:name or "file.py:name(key=value)". Repeatable.', repeats=True
    ),
)
OWN_METRICS = _option(
    "own_metrics", "--own-metric", "SPEC", "file.py:name, a metric of your own. Repeatable.", repeats=True
)
GAMES = _option("games", "--games", "N", "Games to play: 500k, 2M, 1e6. Default: 1M.")
SEED = _option("seed", "--seed", "S", "The same seed gives the same games. Default: 1.")
THREADS = _option("threads", "--threads", "T", "Default: the usable cores.")
METRICS = _option(
    "metrics",
    "--metrics",
    "all|core|drama",
    "core is faster: only win rates and length. drama adds suspense, waits and skill.",
)
OUT = _option("out", "--out", "DIR", "Where to store the results and their report.")
OUTCOMES = _option("outcomes", "--outcomes", None, "Also store a row per game.")
SCHEDULER = _option("scheduler", "--scheduler", "ADDRESS", "A dask scheduler to play on, or `local`.")
JSON = _option("as_json", "--json", None, "Print JSON alone on standard output.")
BRIEF = _option("brief", "--brief", None, "Print only the question, its verdict and where the report is.")

SOLVE_FOR = _option("objective", "--objective", "points|win", "What best play is for.")
ADVISE_FOR = _option("objective", "--objective", "win|points", "What to play for. Default: win.")
POSITION = _option("at", "--at", "KEY=VALUE", "Part of the position. Repeatable.", repeats=True)
GAMES_TO_FIT = _option("games", "--games", "N", "To simulate for each set of rules.")
GAME_OF_FILES = _option("game", "--game", "GAME", "If neither file shows the game.")
GAME_NUMBER = _option("number", "--game", "K", "The game's number, from 0. Default: 0.")
ODDS = _option("odds", "--odds", None, "Show two players' chances after each turn.")
PRESET = _option("preset", "--preset", "NAME", "Start from one that `rules` lists.")
PROJECT = _argument("folder", "[FOLDER]", "Your games, house rules and results. Default: this one.", is_required=False)
PORT = _option("port", "--port", "N", "Default: 0, which is any free one.")
NO_BROWSER = _option("no_browser", "--no-browser", None, "Only print the address.")


def api_keywords(options: Keys) -> Keys:
    """The Python API's keyword arguments for the options that were given."""
    keywords = {name: value for name, value in options.items() if value not in (None, False, ())}
    keywords |= {name: list(value) for name, value in keywords.items() if isinstance(value, tuple)}
    if "sets" in keywords:
        keywords["rules"] = [*keywords.get("rules", []), _key_values("--set", keywords.pop("sets"))]
    if "at" in keywords:
        keywords["at"] = _key_values("--at", keywords["at"])
    return keywords


def _key_values(option: str, texts: list[str]) -> dict[str, str]:
    """The table that the uses of a KEY=VALUE option make up."""
    table: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(f"{option} {shown(text)} is not understood. Write {option} KEY=VALUE.")
        add_once(table, key, value)
    return table
