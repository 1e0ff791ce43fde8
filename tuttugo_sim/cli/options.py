"""The options that commands share. Values stay text here: the Python API reads them."""

from typing import Annotated, Any

from typer import Argument, Option

from ..base.errors import InputError, shown

Game = Annotated[str, Argument(metavar="GAME", help="The game's name. A wrong one lists them all.")]
File = Annotated[str, Argument(metavar="FILE", help="An experiment in TOML. `init` writes one.")]
Folder = Annotated[str, Argument(metavar="DIR", help="A result folder, or a folder of them.")]
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="One rule. Repeatable.")]
Rules = Annotated[
    list[str] | None, Option("--rules", metavar="FILE", help="A TOML file of rules. Later ones win, then --set.")
]
Policies = Annotated[
    list[str] | None,
    Option(
        "--policy",
        metavar="SPEC",
        help='name, "name(key=value)" or file.py:name. Once, once per seat, or as 1=SPEC, last=SPEC and others=SPEC.',
    ),
]
HouseRules = Annotated[
    list[str] | None,
    Option("--house-rule", metavar="SPEC", help='file.py:name or "file.py:name(key=value)". Repeatable.'),
]
OwnMetrics = Annotated[
    list[str] | None, Option("--own-metric", metavar="SPEC", help="file.py:name, a metric of your own. Repeatable.")
]
Games = Annotated[str | None, Option("--games", metavar="N", help="Games to play: 500k, 2M, 1e6. Default: 1M.")]
Seed = Annotated[str | None, Option("--seed", metavar="S", help="The same seed gives the same games. Default: 1.")]
Threads = Annotated[str | None, Option("--threads", metavar="T", help="Default: the usable cores.")]
Metrics = Annotated[
    str | None, Option("--metrics", metavar="all|core", help="core is faster: only win rates and length.")
]
Out = Annotated[str | None, Option("--out", metavar="DIR", help="Where to store the results and their report.")]
Json = Annotated[bool, Option("--json", help="Print JSON alone on standard output.")]
Brief = Annotated[bool, Option("--brief", help="Print only the question, its verdict and where the report is.")]
Outcomes = Annotated[bool, Option("--outcomes", help="Also store a row per game.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="A dask scheduler to play on, or `local`.")
]

# The options that the Python API takes under the same name.
_PASSED_ON = (
    "policies",
    "house_rules",
    "own_metrics",
    "games",
    "seed",
    "metrics",
    "out",
    "threads",
    "scheduler",
    "outcomes",
    "objective",
)


def api_keywords(options: dict[str, Any]) -> dict[str, Any]:
    """The Python API's keyword arguments for the options that were given. `options` is a command's `locals()`."""
    keywords = {name: options[name] for name in _PASSED_ON if options.get(name) not in (None, False, [])}
    rules = list(options["rules"] or [])
    if options["sets"]:
        rules.append(key_values("--set", options["sets"]))
    if rules:
        keywords["rules"] = rules
    return keywords


def key_values(option: str, texts: list[str]) -> dict[str, str]:
    """The table that the uses of a KEY=VALUE option make up."""
    table: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(f"{option} {shown(text)} is not understood. Write {option} KEY=VALUE.")
        if key in table:
            raise InputError(f"{key} is given twice.")
        table[key] = value
    return table
