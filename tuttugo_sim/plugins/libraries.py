"""Tells a library's code, which a version number fixes, from a designer's, which may be edited at any time.

That goes by where a file is, since anyone may use a name.
"""

import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from traceback import FrameSummary
from types import ModuleType
from typing import Any

from ..jit.sources import PACKAGE

_NUMERIC = ("numpy", "numba", "llvmlite", "scipy", "pandas")
# Their functions do not all say which module they are in.
_UNSTATED_MODULES = ("random", "numpy.random", "numpy", "scipy.special")
_CYTHON_FILES = (".pyx", ".pxi", ".pxd", ".in")  # a traceback names them, but they are not there


@cache
def _package_folder(name: str) -> Path:
    spec: Any = find_spec(name)
    return Path(spec.origin).resolve().parent


def _is_in_site_packages(path: Path) -> bool:
    return "site-packages" in path.parts or "dist-packages" in path.parts


@cache
def is_library_file(file: str) -> bool:
    """Whether a file belongs to Python, to this package or to one of the numeric packages.

    Other installed packages do not count: one of the designer's own can change and keep its version.
    """
    path = Path(file).resolve()
    folders = [_package_folder(name) for name in (*_NUMERIC, PACKAGE)]
    if not _is_in_site_packages(path):
        standard = sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED"), f"{sys.base_exec_prefix}/DLLs"
        folders += [Path(folder).resolve() for folder in standard if folder]
    return any(path.is_relative_to(folder) for folder in folders)


@cache
def is_installed(file: str) -> bool:
    """Whether a file came with Python or with any package."""
    if file.startswith("<frozen") or is_library_file(file):
        return True
    path = Path(file).resolve()
    return _is_in_site_packages(path) or path.is_relative_to(_package_folder("numpy").parent)


def place_in(stack: Iterable[FrameSummary]) -> str:
    """The last line in the first of the designer's files, and the line in another that it led to. It may be empty."""
    own = [each for each in stack if not each.filename.endswith(_CYTHON_FILES) and not is_installed(each.filename)]
    lines = {each.filename: f"{each.filename}, line {each.lineno}" for each in own}
    return nested_place(lines[own[0].filename], lines[own[-1].filename]) if own else ""


def nested_place(outer: str, inner: str) -> str:
    """A line, with the line of the helper that it led to, if there is one."""
    return outer if inner in (outer, "") else f"{outer} (in {inner})"


@cache
def library_versions() -> tuple[str, ...]:
    """The versions of Python and of the numeric packages."""
    python = ".".join(map(str, sys.version_info[:3]))
    return python, *map(version, _NUMERIC)


def is_library_module(module: object) -> bool:
    """Whether this is a library's module, and not just one of the same name."""
    if not isinstance(module, ModuleType) or sys.modules.get(module.__name__) is not module:
        return False
    file = vars(module).get("__file__")
    if file is None:
        return module.__name__ in sys.builtin_module_names
    return is_library_file(file)


def library_name(value: Any) -> tuple[str, str] | None:
    """The module and the name under which a library exports a function or class, if one does."""
    name = getattr(value, "__name__", None) if callable(value) else None
    if not isinstance(name, str):
        return None
    code = getattr(getattr(value, "py_func", value), "__code__", None)
    if code and not is_installed(code.co_filename):
        return None  # the designer's, put in a library's place
    for module_name in (getattr(value, "__module__", None) or "", *_UNSTATED_MODULES):
        module = sys.modules.get(module_name)
        if is_library_module(module) and vars(module).get(name) is value:
            return module_name, name
    return None
