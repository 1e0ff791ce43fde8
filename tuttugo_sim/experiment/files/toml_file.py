"""Reads a TOML file as people save it, and points errors at their line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...base import names, values
from ...base.aliases import Typed
from ...base.errors import InputError, concerning
from ...base.files import read_text

_TABLE_HEADER = re.compile(r"\s*\[([^\[\],]*[^\W\d][^\[\],]*)\]\s*(#|$)")
_STRINGS_AND_COMMENTS = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|#[^\n]*', re.S)
_NUMBER_LIST = re.compile(r"\[([\d\s,._+-]*)\]")
_THOUSANDS = r"\d,\d{3}"

# What to say of a line that is not TOML, by the first pattern that is found in it.
_HINTS = (
    (r"^```", "Remove the ``` lines that came with the copied text."),
    ("\xa0", "It has a no-break space, as text from a web page may. Type a plain one."),
    (r"[“”‘’„]", 'It has curly quotes. Use straight ones (").'),
    (_THOUSANDS, "Write numbers without commas (10000 or 10_000)."),
    (r"^[^=#\"'\[]*\w\s+\w[^=]*=", "Put a key that has spaces in quotes, or use underscores."),
    (r"=\s*\[?\s*[\d.]*[^\W\d_]", 'Put text in quotes ("2M", "yes"). Switches are true or false.'),
    (r"=[^\[{]*,", "Put a list in brackets."),
)


@dataclass(frozen=True)
class TomlFile:
    """A file that has been read, with its text for finding the line of a key."""

    path: Path
    text: str
    table: Typed

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Put the file, and the line of the key at fault, in front of any input error raised inside."""
        try:
            yield
        except InputError as error:
            line = self.line_of(error.key)
            where = f"{self.path}, line {line}" if line else self.path
            raise type(error)(f"{where}: {error}") from None

    def line_of(self, key: str) -> int | None:
        """The last line that sets exactly this dotted key, or else the first whose key is most like it."""
        if not key:
            return None
        wanted = _parts(key)
        best_line = None
        best_likeness = 0
        for number, found in self._keys_by_line():
            likeness = _likeness(found, wanted)
            if likeness > best_likeness or found == wanted:
                best_line, best_likeness = number, likeness
        return best_line

    def _keys_by_line(self) -> Iterator[tuple[int, list[str]]]:
        """The number of each line that opens a table or sets a key, with the parts of its full key."""
        table = []
        for number, line in enumerate(self.text.split("\n"), 1):
            header = _TABLE_HEADER.match(line)
            if header:
                table = _parts(header[1])
                yield number, table
            elif "=" in line and not line.lstrip().startswith("#"):
                yield number, table + _parts(line.partition("=")[0])


def read_toml(path: Path) -> TomlFile:
    """Read a file, or refuse it with the line and a hint."""
    text = read_text(path)
    try:
        table = tomllib.loads(text, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explain(path, text, str(error))) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} has a value that is too long or too deeply nested to read.") from None
    _check_commas(path, text)
    return TomlFile(path, text, table)


def _parts(key: str) -> list[str]:
    return names.plain(re.sub(r"[\"']", "", key)).split(".")


def _likeness(found: list[str], wanted: list[str]) -> int:
    """The length of the shorter key if the other begins with it, or 1 if the wanted key is found within a table."""
    shared = min(len(found), len(wanted))
    if found[:shared] == wanted[:shared]:
        return shared
    return int(found[1 : 1 + len(wanted)] == wanted)


def _float(text: str) -> Any:
    """10.000 stays text, so that a key which takes whole numbers can ask what is meant."""
    return text if values.DOT_THOUSANDS.fullmatch(text) else float(text)


def _explain(path: Path, text: str, message: str) -> str:
    """Our message for tomllib's, which ends in "(at line 3, column 5)" or "(at end of document)"."""
    lines = text.rstrip("\n").split("\n")
    reason, _, position = message.rpartition(" (at ")
    number = len(lines)
    given_line = re.match(r"line (\d+)", position)
    if given_line:
        number = min(int(given_line[1]), number)
    line = lines[number - 1]
    where = f"{path}, line {number}"
    if re.search("overwrite|twice|Duplicate|redefine", reason):
        return f"{where}: duplicate key: {line.partition('=')[0].strip()[:80]} is given twice."
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line[:200])), "")
    return f"{where}: cannot read {line.strip()[:80]!r} as TOML ({reason}). {hint}".rstrip()


def _check_commas(path: Path, text: str) -> None:
    """Refuse a list such as [1,500, 2,500], which TOML takes for four numbers."""
    bare = _STRINGS_AND_COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text)
    for match in _NUMBER_LIST.finditer(bare):
        if not re.search(_THOUSANDS, match[1]):
            continue
        number = bare.count("\n", 0, match.start()) + 1
        as_toml_splits = match[1].strip().removesuffix(",").split(",")
        with concerning(f"{path}, line {number}"):
            if len(values.split_items(match[1])) != len(as_toml_splits):
                raise values.two_readings(match[0])
