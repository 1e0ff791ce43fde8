"""Reading the user's text files, and writing ours so that they are whole or absent."""

import codecs
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError, shown
from .limits import LARGEST_FILE

PARTIAL_SUFFIX = ".tuttugo-partial"


def as_path(value: object, what: str) -> Path:
    """The file or folder that a user names, which need not exist. `~` is their home folder."""
    if not isinstance(value, str | os.PathLike) or not (name := os.fsdecode(value)):
        raise InputError(f"{what} must be the name of a file or folder, not {shown(value)}.")
    try:
        path = Path(os.path.expanduser(name))  # noqa: PTH111  (Path's own refuses a file called ~draft.toml)
        with suppress(FileNotFoundError):
            path.stat()
    except (OSError, ValueError) as error:
        raise InputError(f"{what}: cannot use {shown(name)}: {reason(error)}.") from None
    return path


def relative(path: Path, folder: Path) -> str:
    """The way from `folder` to `path`. It holds wherever the two are moved together."""
    real = path.parent.resolve() / path.name
    with suppress(ValueError):  # another drive
        real = Path(os.path.relpath(real, folder.resolve()))
    return real.as_posix()


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def read_text(path: Path) -> str:
    """A text file in UTF-8, UTF-16 or Windows-1252, with any line ending."""
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {reason(error)}.") from None
    if len(raw) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit on file size, {LARGEST_FILE:,} bytes.")
    for encoding in _likely_encodings(raw):
        try:
            return raw.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path} is not a text file. Save it as UTF-8.")


def _likely_encodings(raw: bytes) -> list[str]:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    if 0 in raw[:2]:
        return ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    return ["utf-8-sig", "cp1252"]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It becomes `path` in one step, and only if the writing ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace", newline="")
