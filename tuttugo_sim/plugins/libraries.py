"""Which code is fixed by a version number. That goes by where its file is, since anyone may use a name."""

import importlib
import sys
import sysconfig
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..jit.cache import source_digest
from .recipes import Recipe

PACKAGE = __name__.partition(".")[0]
NUMERIC = ("numpy", "numba", "llvmlite", "scipy", "pandas")
_FOLDERS = {
    name: Path(spec.origin).resolve().parent
    for name in (*NUMERIC, PACKAGE)
    if (spec := find_spec(name)) and spec.origin
}
_STANDARD = [Path(sysconfig.get_path("stdlib")).resolve(), Path(sys.base_exec_prefix, "DLLs").resolve()]
_STANDARD += [Path(folder).resolve() for folder in [sysconfig.get_config_var("DESTSHARED")] if folder]
# Their functions do not all say which module they are in.
_SILENT_HOMES = ("random", "numpy.random", "numpy", "scipy.special")


@cache
def is_installed(file: str) -> bool:
    """Whether a file came with Python or with any package."""
    path = Path(file).resolve()
    return library_of(file) is not None or _is_in_site(path) or path.is_relative_to(_FOLDERS["numpy"].parent)


def _is_in_site(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


@cache
def library_of(file: str) -> str | None:
    """Other installed packages count as the designer's: one of their own can change and keep its version."""
    path = Path(file).resolve()
    if not _is_in_site(path) and any(map(path.is_relative_to, _STANDARD)):
        return "python"
    return next((name for name, folder in _FOLDERS.items() if path.is_relative_to(folder)), None)


@cache
def toolchain() -> tuple[str, ...]:
    return ".".join(map(str, sys.version_info[:3])), *map(version, NUMERIC)


def is_library(module: object) -> bool:
    if not isinstance(module, ModuleType) or sys.modules.get(module.__name__) is not module:
        return False
    file = vars(module).get("__file__")
    return library_of(file) is not None if file else module.__name__ in sys.builtin_module_names


def by_name(value: Any) -> Recipe | None:
    """For a library's module, or a function or class that a library exports."""
    if isinstance(value, ModuleType):
        return _named(value.__name__) if is_library(value) else None
    if not callable(value) or not isinstance(name := getattr(value, "__name__", None), str):
        return None
    code = getattr(getattr(value, "py_func", value), "__code__", None)
    if code and not code.co_filename.startswith("<frozen") and not is_installed(code.co_filename):
        return None  # the designer's, put in a library's place
    for home in (getattr(value, "__module__", None) or "", *_SILENT_HOMES):
        if is_library(module := sys.modules.get(home)) and vars(module).get(name) is value:
            return _named(home, name)
    return None


def _named(module: str, name: str = "") -> Recipe:
    sources = source_digest(module) if module.partition(".")[0] == PACKAGE else ""
    return Recipe(_imported, (module, name), shown=(module, name, sources))


def _imported(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name) if name else importlib.import_module(module)
