"""The games and the examples at the foot of `--help`. No game is imported for them, as that waits for numba."""

from pathlib import Path

from typer import Typer

_FILES = sorted(Path(__file__).parents[1].glob("games/*/examples.txt"))


def example_commands() -> list[str]:
    return [line for file in _FILES for line in file.read_text("utf-8").splitlines()]


def _epilog(examples: list[str]) -> str:
    lines = "".join(f"\n  tuttugo-sim {example}" for example in examples)
    games = ", ".join(file.parent.name.replace("_", "-") for file in _FILES)
    return f"Games: {games}.\n\n\b\nExamples:{lines}"  # \b keeps the lines as they are


def add_examples(app: Typer) -> None:
    """A command's help has all of its own, and the main help the first of each."""
    every, firsts = example_commands(), []
    for command in app.registered_commands:
        name = command.name or getattr(command.callback, "__name__", "")
        command.epilog = _epilog(own := [line for line in every if line.split()[0] == name])
        firsts += own[:1]
    app.info.epilog = _epilog(firsts)
