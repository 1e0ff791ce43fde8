"""The errors that a user can cause, and the words that they share."""

from collections.abc import Iterator
from contextlib import contextmanager

from .aliases import Keys
from .text import printable

_LONGEST_SHOWN = 120  # characters of a value in a message


class InputError(ValueError):
    """Something that the user supplied cannot be used. The message names the cause.

    `key` is the dotted key at fault, when there is one, so that a file reader can add the line.
    """

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(printable(message))
        self.key = key


class PolicyError(InputError):
    """A designer's policy, house rule or own metric cannot be used, or failed in a game."""

    story = ""  # from `replay`: the game up to the failure


class EndlessError(PolicyError):
    """A designer's code does not return. It is not run again to learn more, as that would take as long again."""


def shown(value: object, depth: int = 0) -> str:
    """A value as the user would have typed it, cut short if it is huge."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and abs(value) > 10**40:
        return "a huge number"
    if not isinstance(value, list | tuple):
        text = repr(value) if isinstance(value, str) else str(value)
    elif depth < 3:
        items = [shown(item, depth + 1) for item in value[:40]]
        text = f"[{', '.join(items)}]"
    else:
        text = "[...]"
    if len(text) > _LONGEST_SHOWN:
        return text[: _LONGEST_SHOWN - 3] + "..."
    return text


@contextmanager
def concerning(subject: str = "", key: str = "") -> Iterator[None]:
    """Puts `subject` in front of the message of any input error raised inside, and blames `key` for it.

    The key should be spelt as it was typed, which is how a file has it.
    """
    try:
        yield
    except InputError as error:
        error.key = key or error.key
        if subject:
            raise type(error)(f"{subject}: {error}", error.key) from None
        raise


@contextmanager
def in_table(table: str) -> Iterator[None]:
    """Puts the name of a TOML table in front of the key of any input error raised inside."""
    try:
        yield
    except InputError as error:
        error.key = f"{table}.{error.key}".rstrip(".")
        raise


def add_once(table: Keys, key: str, value: object, spelling: str = "") -> None:
    """Adds an entry that the user gave, perhaps under another `spelling`. A second one for the same key is refused."""
    if key in table:
        raise InputError(f"{key} is given twice.", spelling)
    table[key] = value
