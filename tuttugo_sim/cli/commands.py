"""The commands. Each hands its options to the Python API's function of the same name.

A command's docstring is its help. Most imports wait until a command runs, so that `--help` does not wait for numba.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click import Parameter

import tuttugo_sim as ts

from ..base.files import as_path
from ..base.progress import tell
from ..base.version import FORMAT
from . import options as o
from .printing import show, show_json, show_table

MISSED_TARGET, INTERRUPTED = 1, 130  # exit statuses

# The games and their examples are read from text files, as a game imports numba.
_EXAMPLE_FILES = sorted(Path(__file__).parents[1].glob("games/*/examples.txt"))
EXAMPLES = [line for file in _EXAMPLE_FILES for line in file.read_text("utf-8").splitlines()]


class _Commands(click.Group):
    """Lists the commands in the order that they are declared, and gives Ctrl-C its own exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, no_args_is_help=True)
@click.version_option(ts.__version__, message="tuttugo-sim %(version)s", help="Show the version.")
def app() -> None:
    """Strategy and balance analysis for dice games.

    Exit status: 0 done, 1 tune or compare missed a target, 2 bad input.
    """


def _examples_of(command: str | None) -> list[str]:
    return [line for line in EXAMPLES if line.split()[0] == command]


def _epilog(examples: list[str]) -> str:
    games = ", ".join(file.parent.name.replace("_", "-") for file in _EXAMPLE_FILES)
    lines = "".join(f"\n  tuttugo-sim {example}" for example in examples)
    return f"Games: {games}, or your own FILE.py.\n\n\b\nExamples:{lines}"  # \b keeps the lines as they are


def _command(name: str, *parameters: Parameter, help: str | None = None) -> Callable[[Any], Any]:
    """Makes a function a command, with these arguments and options. It gets them all as keywords."""
    return app.command(name, params=list(parameters), help=help, short_help=help, epilog=_epilog(_examples_of(name)))


def _question(name: str, help: str, arguments: list[Parameter], *options: Parameter, judges: bool = False) -> None:
    """Adds a command that prints the answer of the API's function. If it `judges`, a missed target is a failure."""

    @_command(name, *arguments, *options, help=help)
    def ask(as_json: bool, brief: bool = False, **given: Any) -> None:
        values = [given.pop(str(argument.name)) for argument in arguments]
        if arguments[0] is o.SOURCE_FILE:  # the API would take a game's name too
            values[0] = as_path(values[0], "FILE")
        result = getattr(ts, name)(*values, **o.api_keywords(given))
        if as_json:
            show_json(result.to_json())
        elif brief:
            show(result._text(is_brief=True))
        else:
            show(repr(result))
        if judges and result.met is False:
            raise SystemExit(MISSED_TARGET)


_PLAYING = (*o.SET_UP, o.OWN_METRICS, o.GAMES, o.SEED, o.THREADS, o.METRICS, o.OUT)
_EXPERIMENT = (*_PLAYING, o.OUTCOMES, o.SCHEDULER, o.JSON, o.BRIEF)

_question("run", "How does this game play?", [o.SOURCE_GAME], *_EXPERIMENT)
_question(
    "sweep", "How does it change across these settings? Runs any kind of experiment.", [o.SOURCE_FILE], *_EXPERIMENT
)
_question("tune", "Which settings meet my targets?", [o.SOURCE_FILE], *_EXPERIMENT, judges=True)
_question(
    "tournament",
    "Which policy is best? Without --policy, plays the game's ladder of skill.",
    [o.SOURCE_GAME],
    *_EXPERIMENT,
)
_question(
    "strategy",
    "Is this choice interesting, how do I play it, and does anything break the game?",
    [o.SOURCE_GAME],
    *_EXPERIMENT,
)
_question("audit", "Which unclear rules matter?", [o.SOURCE_GAME], *_EXPERIMENT)
_question(
    "solve",
    "What is the exact answer, and what is best play?",
    [o.GAME],
    o.SOLVE_FOR,
    *o.SET_UP,
    o.THREADS,
    o.OUT,
    o.JSON,
)
_question("advise", "What should I do here?", [o.GAME], o.POSITION, o.ADVISE_FOR, *o.SET_UP, o.THREADS, o.JSON)
_question(
    "calibrate",
    "Are the minutes right? Fits the pace to timed games.",
    [o.GAME, o.SHEET],
    *o.SET_UP,
    o.GAMES_TO_FIT,
    o.SEED,
    o.THREADS,
    o.JSON,
)
_question(
    "compare",
    "What did my change do?",
    [o.BEFORE, o.AFTER],
    o.GAME_OF_FILES,
    *_PLAYING,
    o.SCHEDULER,
    o.JSON,
    judges=True,
)


@_command("report", o.FOLDER)
def report(folder: str) -> None:
    """Give me something to publish."""
    show(str(ts.report(folder)))


@_command("prune", o.FOLDER)
def prune(folder: str) -> None:
    """Delete the earlier games that a stored result does not use."""
    from ..measure.wording import counted

    deleted = ts.prune(folder)
    show(f"Deleted {counted(len(deleted), 'file')} of earlier games.")


@_command("replay", o.GAME, o.GAME_NUMBER, o.SEED, o.ODDS, *o.SET_UP, o.OWN_METRICS, o.JSON)
def replay(game: str, number: str | None, as_json: bool, **given: Any) -> None:
    """Show me that game, move by move."""
    try:
        text = ts.replay(game, **o.api_keywords(given | {"game": number}))
    except ts.PolicyError as error:
        if error.story and not as_json:
            show(error.story)
        raise
    if as_json:
        show_json({"format": FORMAT, "lines": text.split("\n")})
    else:
        show(text)


@_command("rules", o.GAME, o.JSON)
def list_rules(game: str, as_json: bool) -> None:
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


@_command("policies", o.GAME, o.JSON)
def list_policies(game: str, as_json: bool) -> None:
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


@_command("init", o.GAME, o.NEW_FILE, o.PRESET)
def init(game: str, path: str | None, preset: str | None) -> None:
    """Write a starter experiment. `init game FILE.py` writes a starter game."""
    from ..engine.jobs.commands import command_line, path_word

    written = ts.init(game, path, preset=preset)
    command = "run" if written.suffix.lower() == ".py" else "sweep"
    show(f"Wrote {written}. Run it with: {command_line(command, path_word(written))}")


@_command("serve", o.PROJECT, o.PORT, o.NO_BROWSER)
def serve(folder: str | None, port: str | None, no_browser: bool) -> None:
    """Let me work in the browser."""
    from ..workbench.serving import serve

    def announce(address: str) -> None:
        show(address)
        tell("The workbench is open at that address. Ctrl-C closes it.")

    serve(folder or ".", port or 0, not no_browser, announce)


# The main help ends with the first example of each command.
app.epilog = _epilog([_examples_of(name)[0] for name in app.commands])
