"""The commands. Each hands its options to the Python API's function of the same name.

A command's docstring is its help. Most imports wait until a command runs, so that `--help` does not wait for numba.
"""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import tuttugo_sim as ts

from ..base.files import as_path
from ..base.version import FORMAT
from . import options as o
from .printing import show, show_json, show_result, show_table

MISSED_TARGET = 1  # an exit status
_EXAMPLE_FILES = sorted(Path(__file__).parents[1].glob("games/*/examples.txt"))

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(asked: bool) -> None:
    if asked:
        show(f"tuttugo-sim {ts.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Strategy and balance analysis for dice games.

    Exit status: 0 done, 1 tune or compare missed a target, 2 bad input.
    """


def _fail_on_missed_target(result: Any) -> None:
    if result.met is False:
        raise typer.Exit(MISSED_TARGET)


def _add_question(name: str, argument: object, summary: str, checks_targets: bool = False) -> None:
    """Adds a command that takes an experiment's options. `argument` says if it starts from a game or a file."""

    def command(
        source: str,
        sets: o.Sets = None,
        rules: o.Rules = None,
        policies: o.Policies = None,
        house_rules: o.HouseRules = None,
        own_metrics: o.OwnMetrics = None,
        games: o.Games = None,
        seed: o.Seed = None,
        threads: o.Threads = None,
        metrics: o.Metrics = None,
        out: o.Out = None,
        outcomes: o.Outcomes = False,
        scheduler: o.Scheduler = None,
        as_json: o.Json = False,
        brief: o.Brief = False,
    ) -> None:
        keywords = o.api_keywords(locals())
        game_or_file = as_path(source, "FILE") if argument is o.File else source
        result = getattr(ts, name)(game_or_file, **keywords)
        show_result(result, as_json, brief)
        if checks_targets:
            _fail_on_missed_target(result)

    command.__annotations__["source"] = argument  # typer reads the argument's name and help from there
    app.command(name, help=summary)(command)


_add_question("run", o.Game, "How does this game play?")
_add_question("sweep", o.File, "How does it change across these settings? Runs any kind of experiment.")
_add_question("tune", o.File, "Which settings meet my targets?", checks_targets=True)
_add_question("tournament", o.Game, "Which policy is best? Without --policy, plays the game's ladder of skill.")
_add_question("audit", o.Game, "Which unclear rules matter?")


@app.command()
def solve(
    game: o.Game,
    objective: Annotated[str | None, Option(metavar="points|win", help="What best play is for.")] = None,
    sets: o.Sets = None,
    rules: o.Rules = None,
    policies: o.Policies = None,
    house_rules: o.HouseRules = None,
    threads: o.Threads = None,
    out: o.Out = None,
    as_json: o.Json = False,
) -> None:
    """What is the exact answer, and what is best play?"""
    show_result(ts.solve(game, **o.api_keywords(locals())), as_json)


@app.command()
def advise(
    game: o.Game,
    at: Annotated[
        list[str] | None, Option("--at", metavar="KEY=VALUE", help="Part of the position. Repeatable.")
    ] = None,
    objective: Annotated[str | None, Option(metavar="win|points", help="What to play for. Default: win.")] = None,
    sets: o.Sets = None,
    rules: o.Rules = None,
    policies: o.Policies = None,
    house_rules: o.HouseRules = None,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """What should I do here?"""
    show_result(ts.advise(game, at=o.key_values("--at", at or []), **o.api_keywords(locals())), as_json)


@app.command()
def calibrate(
    game: o.Game,
    sheet: Annotated[str, Argument(metavar="FILE", help="CSV or .xlsx: a row per game, with a column of minutes.")],
    sets: o.Sets = None,
    rules: o.Rules = None,
    policies: o.Policies = None,
    house_rules: o.HouseRules = None,
    games: Annotated[str | None, Option("--games", metavar="N", help="To simulate for each set of rules.")] = None,
    seed: o.Seed = None,
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Are the minutes right? Fits the pace to timed games."""
    show_result(ts.calibrate(game, sheet, **o.api_keywords(locals())), as_json)


@app.command()
def compare(
    before: Annotated[str, Argument(metavar="A", help="A rules file or a result folder.")],
    after: Annotated[str, Argument(metavar="B", help="The changed one. Targets are checked on it.")],
    game: Annotated[str | None, Option("--game", metavar="GAME", help="If neither file shows the game.")] = None,
    sets: o.Sets = None,
    rules: o.Rules = None,
    policies: o.Policies = None,
    house_rules: o.HouseRules = None,
    own_metrics: o.OwnMetrics = None,
    games: o.Games = None,
    seed: o.Seed = None,
    threads: o.Threads = None,
    metrics: o.Metrics = None,
    out: o.Out = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """What did my change do?"""
    result = ts.compare(before, after, game=game, **o.api_keywords(locals()))
    show_result(result, as_json)
    _fail_on_missed_target(result)


@app.command()
def report(folder: o.Folder) -> None:
    """Give me something to publish."""
    show(str(ts.report(folder)))


@app.command()
def prune(folder: o.Folder) -> None:
    """Delete the earlier games that a stored result does not use."""
    from ..measure.wording import counted

    deleted = ts.prune(folder)
    show(f"Deleted {counted(len(deleted), 'file')} of earlier games.")


@app.command()
def replay(
    game: o.Game,
    number: Annotated[str, Option("--game", metavar="K", help="The game's number, from 0.")] = "0",
    seed: o.Seed = None,
    odds: Annotated[bool, Option("--odds", help="Show two players' chances after each turn.")] = False,
    sets: o.Sets = None,
    rules: o.Rules = None,
    policies: o.Policies = None,
    house_rules: o.HouseRules = None,
    own_metrics: o.OwnMetrics = None,
    as_json: o.Json = False,
) -> None:
    """Show me that game, move by move."""
    try:
        text = ts.replay(game, game=number, odds=odds, **o.api_keywords(locals()))
    except ts.PolicyError as error:
        if error.story and not as_json:
            show(error.story)
        raise
    if as_json:
        show_json({"format": FORMAT, "lines": text.split("\n")})
    else:
        show(text)


@app.command("rules")
def list_rules(game: o.Game, as_json: o.Json = False) -> None:
    """What can I change? The rules."""
    from ..api.keys import entry_rows, preset_rows, rule_rows
    from ..measure.wording import typed

    keys, entries, presets = rule_rows(game), entry_rows(game), preset_rows(game)
    if as_json:
        show_json({"format": FORMAT, "rules": keys, "entries": entries, "presets": presets})
        return
    groups = defaultdict(list)
    for key in keys + entries:
        if key["default"] == {}:  # a table, whose entries are shown in its place
            continue
        meaning = f"Ruling: {key['meaning']}" if key["ruling"] else key["meaning"]
        groups[key["group"]].append([key["key"], typed(key["default"]), meaning, key["allowed"]])
    for heading, rows in groups.items():
        show_table(heading or "The rules", ["key", "default", "meaning", "allowed"], rows)
        show("")
    if presets:
        show_table("Presets", ["preset", "what it is"], [[each["preset"], each["title"]] for each in presets])
        show("")
    show("Change one with --set KEY=VALUE.")


@app.command("policies")
def list_policies(game: o.Game, as_json: o.Json = False) -> None:
    """What can I change? The policies."""
    from ..api.keys import policy_rows
    from ..measure.wording import setting_text

    known = policy_rows(game)
    if as_json:
        show_json({"format": FORMAT, "policies": known})
        return
    rows = [[each["policy"], setting_text(each["parameters"]), each["does"]] for each in known]
    note = "The first is the default. For one of your own, give file.py:name."
    show_table('Choose one with --policy "name(key=value)"', ["policy", "parameters", "what it does"], rows, note)


@app.command()
def init(
    game: o.Game,
    path: Annotated[str | None, Argument(metavar="[FILE]", help="Default: GAME.toml.")] = None,
    preset: Annotated[str | None, Option("--preset", metavar="NAME", help="Start from one that `rules` lists.")] = None,
) -> None:
    """Write a commented starter experiment."""
    from ..engine.commands import command_line, path_word

    written = ts.init(game, path, preset=preset)
    show(f"Wrote {written}. Run it with: {command_line('sweep', path_word(written))}")


def example_commands() -> list[str]:
    """Every game's examples, without the program's name. They are read from text files, as a game imports numba."""
    return [line for file in _EXAMPLE_FILES for line in file.read_text("utf-8").splitlines()]


def _epilog(examples: list[str]) -> str:
    games = ", ".join(file.parent.name.replace("_", "-") for file in _EXAMPLE_FILES)
    lines = "".join(f"\n  tuttugo-sim {example}" for example in examples)
    return f"Games: {games}.\n\n\b\nExamples:{lines}"  # \b keeps the lines as they are


def _add_examples_to_help() -> None:
    """A command's help ends with all of its examples, and the main help with the first of each."""
    examples = example_commands()
    firsts = []
    for command in app.registered_commands:
        name = command.name or getattr(command.callback, "__name__", "")
        its_own = [line for line in examples if line.split()[0] == name]
        command.epilog = _epilog(its_own)
        firsts += its_own[:1]
    app.info.epilog = _epilog(firsts)


_add_examples_to_help()
