"""Reads a TOML file as people save it, and points errors at their line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base import names, values
from ..base.errors import InputError, concerning
from ..base.files import read_text

_STRINGS_AND_COMMENTS = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|#[^\n]*', re.S)
_NUMBER_LIST = re.compile(r"\[([\d\s,._+-]*)\]")
_HINTS = (
    (r"^```", "Remove the ``` lines that came with the copied text."),
    ("\xa0", "It has a no-break space, as text from a web page may. Type a plain one."),
    (r"[“”‘’„]", 'It has curly quotes. Use straight ones (").'),
    (r"\d,\d{3}", "Write numbers without commas (10000 or 10_000)."),
    (r"^[^=#\"'\[]*\w\s+\w[^=]*=", "Put a key that has spaces in quotes, or use underscores."),
    (r"=\s*\[?\s*[\d.]*[^\W\d_]", 'Put text in quotes ("2M", "yes"). Switches are true or false.'),
    (r"=[^\[{]*,", "Put a list in brackets."),
)


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str
    table: dict[str, Any]

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Put the file, and the line of the key at fault, in front of any input error raised inside."""
        try:
            yield
        except InputError as error:
            line = self.line_of(error.key)
            raise type(error)(f"{self.path}{f', line {line}' if line else ''}: {error}") from None

    def line_of(self, key: str) -> int | None:
        """The line whose key shares the longest start with `key`, or else the last that ends like it."""
        wanted, table, best = _parts(key), [], (0, 0)
        for number, line in enumerate(self.text.split("\n") if key else [], 1):
            if header := re.match(r"\s*\[([^\[\],]*[^\W\d][^\[\],]*)\]\s*(#|$)", line):
                table = found = _parts(header[1])
            elif "=" in line and not line.lstrip().startswith("#"):
                found = table + _parts(line.partition("=")[0])
            else:
                continue
            shared = min(len(found), len(wanted))
            score = shared if shared and found[:shared] == wanted[:shared] else int(found[1:][: len(wanted)] == wanted)
            best = max(best, (score, number)) if score > best[0] or found == wanted else best
        return best[1] or None


def _parts(key: str) -> list[str]:
    return names.plain(re.sub(r"[\"']", "", key)).split(".")


def read_toml(path: Path) -> TomlFile:
    text = read_text(path)
    try:
        table = tomllib.loads(text, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explain(path, text, str(error))) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} has a value that is too long or too deeply nested to read.") from None
    _check_commas(path, text)
    return TomlFile(path, text, table)


def _float(text: str) -> Any:
    """10.000 stays text, so that a key which takes whole numbers can ask what is meant."""
    return text if values.DOT_THOUSANDS.fullmatch(text) else float(text)


def _explain(path: Path, text: str, message: str) -> str:
    lines, place = text.rstrip("\n").split("\n"), re.search(r" \(at (?:line (\d+).*|end of document)\)", message)
    number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    line, reason = lines[number - 1].strip(), message[: place.start()] if place else message
    if re.search("overwrite|twice|Duplicate|redefine", reason):
        return f"{path}, line {number}: duplicate key: {line.partition('=')[0].strip()[:80]} is given twice."
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, lines[number - 1][:200])), "")
    return f"{path}, line {number}: cannot read {line[:80]!r} as TOML ({reason}). {hint}".rstrip()


def _check_commas(path: Path, text: str) -> None:
    """TOML would take [1,500, 2,500] for four numbers."""
    bare = _STRINGS_AND_COMMENTS.sub(lambda match: "\n" * match[0].count("\n"), text)
    for match in _NUMBER_LIST.finditer(bare):
        if re.search(r"\d,\d{3}", match[1]):
            with concerning(f"{path}, line {bare.count(chr(10), 0, match.start()) + 1}"):
                if len(values.split_items(match[1])) != len(match[1].strip().removesuffix(",").split(",")):
                    raise values.two_readings(match[0])
