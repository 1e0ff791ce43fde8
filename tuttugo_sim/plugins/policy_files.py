"""Runs a designer's file to find the policies in it."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from ..base.errors import PolicyError
from ..base.files import read_text
from .policy import Policy


def policies_in(path: Path) -> dict[str, Policy]:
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
