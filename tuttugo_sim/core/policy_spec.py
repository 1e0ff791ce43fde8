"""Reads `name`, `name(limit=400)` and `file.py:name(limit=400)`. Only the named file is run."""

import importlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from . import names, values
from .errors import InputError, PolicyError, concerning, shown
from .files import read_text
from .game import Game
from .limits import MOST_POLICIES
from .policy import Policy

_SPEC = re.compile(r"(?:(?P<file>.+\.py)\s*:)?(?P<name>\w[\w\s\-]*)(?:\((?P<inside>.*)\))?", re.I | re.S)
_NAMED = re.compile(r"(?:^|,)\s*([^\W\d][\w \-]*)=")
_LONGEST = 2000


def read_policy(game: Game, spec: object, folder: Path = Path()) -> Policy:
    """A pinned policy. A file is looked for from `folder`."""
    policy = spec if isinstance(spec, Policy) else _parse(game, spec, folder)
    if policy.interface.game != game.name:
        raise InputError(f"policy {policy.name} is for {policy.interface.game}, not for {game.name}.", "policies")
    return policy.pinned()


def read_policies(game: Game, specs: object, folder: Path = Path()) -> tuple[Policy, ...]:
    """From one policy or a list of them."""
    several = list(specs) if isinstance(specs, list | tuple) else [specs]
    if len(several) > MOST_POLICIES:
        raise InputError(f"policies has {len(several):,} entries. The limit is {MOST_POLICIES}.", "policies")
    return tuple(read_policy(game, spec, folder) for spec in several)


def _parse(game: Game, spec: object, folder: Path) -> Policy:
    if callable(spec):
        raise InputError(f"{getattr(spec, '__name__', spec)} needs the game's @policy decorator.", "policies")
    match = _SPEC.fullmatch(spec.strip()) if isinstance(spec, str) and len(spec) <= _LONGEST else None
    if not match:
        raise InputError(
            f"policy {shown(spec)} is not understood. Write name, name(parameter=value) or file.py:name.", "policies"
        )
    known = _policies_in(folder / Path(match["file"]).expanduser()) if match["file"] else game.policies
    what = f"policy in {match['file']}" if match["file"] else "policy"
    policy = known[names.choose(match["name"].strip(), known, what, "policies")]
    unnamed, *named = _NAMED.split((match["inside"] or "").strip().removesuffix(","))
    with concerning(f"policy {policy.name}"):
        keys = [key.strip() for key in named[::2]]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise InputError(f"{twice[0]} is given twice.")
        positional = list(_positional(unnamed))
    return policy(*positional, **{key: value.strip() for key, value in zip(keys, named[1::2], strict=True)})


def _positional(text: str) -> Iterator[object]:
    """Values given without names. A list in brackets is one of them."""
    for part in filter(None, (part.strip(", ") for part in re.split(r"(\[[^\[\]]*\])", text))):
        yield from (not part.startswith("[") and values.as_list(part, or_number=True)) or [part]


def _policies_in(path: Path) -> dict[str, Policy]:
    """Run the file afresh, so that an edit always counts."""
    module, source = ModuleType("policy_file"), read_text(path)
    module.__file__ = str(path)
    try:
        with _importing_beside(path):
            exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None) or 1
        reason = error.msg if isinstance(error, SyntaxError) else error
        raise PolicyError(f"{path}, line {line}: {type(error).__name__}: {reason}") from None
    found = {name: value for name, value in vars(module).items() if isinstance(value, Policy)}
    if not found:
        raise PolicyError(f"{path} has no policy. Decorate a function with the game's @policy.")
    return {name: policy.from_file(name, path.as_posix()) for name, policy in found.items()}


@contextmanager
def _importing_beside(path: Path) -> Iterator[None]:
    """Let the file import its neighbours, and read them from their source each time."""
    folder = path.resolve().parent

    def neighbours() -> dict[str, ModuleType]:
        def is_beside(name: str, file: str) -> bool:
            return Path(file).with_suffix("").is_relative_to(folder / name.partition(".")[0])

        modules = {name: module for name, module in list(sys.modules.items()) if name.split(".")[0] != "tuttugo_sim"}
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in modules.items()}
        return {
            name: modules[name]
            for name, file in files.items()
            if file and str(folder) in file and is_beside(name, file)
        }

    before, saved = neighbours(), (sys.dont_write_bytecode, sys.path[:])
    for name in before:
        del sys.modules[name]
    sys.dont_write_bytecode = True  # bytecode is trusted by size and whole seconds, and so can be stale
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode, sys.path[:] = saved
        for name in neighbours():
            del sys.modules[name]
        sys.modules.update(before)
