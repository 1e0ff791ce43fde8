"""Reading the user's text files, and writing ours so that they are whole or absent."""

import math
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError, shown
from .limits import LARGEST_FILE

PARTIAL_SUFFIX = ".tuttugo-partial"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_NOT_ASCII = re.compile(r"[^\t-~]")


def as_path(value: object, what: str) -> Path:
    """The file or folder that a user names, which need not exist. `~` is their home folder."""
    name = os.fsdecode(value) if isinstance(value, str | os.PathLike) else ""
    if not name:
        raise InputError(f"{what} must be the name of a file or folder, not {shown(value)}.")
    try:
        path = Path(os.path.expanduser(name))  # noqa: PTH111  (Path's own refuses a file called ~draft.toml)
        with suppress(FileNotFoundError):
            path.stat()
    except (OSError, ValueError) as error:
        raise InputError(f"{what}: cannot use {shown(name)}: {reason(error)}.") from None
    return path


def relative(path: Path, folder: Path) -> str:
    """The relative path from `folder` to `path`. It holds wherever the two are moved together."""
    real = path.parent.resolve() / path.name
    with suppress(ValueError):  # another drive
        real = Path(os.path.relpath(real, folder.resolve()))
    return real.as_posix()


def reason(error: Exception) -> str:
    """What went wrong, without the number and the path that an OSError adds."""
    return getattr(error, "strerror", None) or str(error)


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with any line ending."""
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {reason(error)}.") from None
    if len(raw) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit on file size, {LARGEST_FILE:,} bytes.")
    import charset_normalizer  # a command that reads no file need not wait for it

    # On short files the library's own ranking prefers gibberish to an accent or two, so the plainest reading wins.
    readings = charset_normalizer.from_bytes(
        raw, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    text = min(map(str, readings), key=lambda reading: len(_NOT_ASCII.findall(reading)))
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to. It becomes `path` in one step, and only if the writing ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Writes a file in UTF-8, whole or not at all."""
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace", newline="")
