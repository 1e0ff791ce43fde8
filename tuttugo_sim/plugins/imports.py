"""Imports for a designer's file. Every module of theirs that it imports is read again from its source."""

import builtins
import importlib
import itertools
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ..base.aliases import Namespace
from ..jit.sources import PACKAGE
from .compiler.builtins import print_aside
from .libraries import is_installed

_readings = itertools.count()
_importing_later = threading.RLock()


class FreshImports:
    """The designer's modules as one reading of a file sees them. The file must be run with `builtins`.

    A module beside the file, a *neighbour*, comes first. It goes into a package of its own, as its name may be taken.
    """

    def __init__(self, folder: Path) -> None:
        self.builtins = vars(builtins) | {"__import__": self._import, "print": print_aside}
        self._folder, self._package = str(folder), f"_beside_{next(_readings)}"
        self._modules: dict[str, ModuleType] = {}  # of this reading
        self._displaced: dict[str, ModuleType] = {}  # those that Python had before
        self._has_been_run = False
        self._importlib = ModuleType("importlib")  # Python's own would not go through `_import`
        vars(self._importlib).update(import_module=self._import_module, __getattr__=partial(getattr, importlib))

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Python's own imports are as they were afterwards."""
        self._displaced, usual_path = _take_designers_modules(), sys.path[:]
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        sys.path.append(self._folder)  # last, so that a library never gets a neighbour in place of Python's module
        importlib.invalidate_caches()
        try:
            yield
        finally:
            self._has_been_run = True
            sys.meta_path.remove(self)
            sys.path[:] = usual_path
            self._modules = _take_designers_modules()
            sys.modules.update(self._displaced)

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        first = name.partition(".")[0]
        is_neighbour = not level and self._is_neighbour(first, (globals or {}).get("__file__"))
        is_library = not level and not is_neighbour and first in sys.modules and not _is_designers(first)
        with ExitStack() as stack:
            if self._has_been_run and not is_library:  # an import inside a function, such as an own metric
                stack.enter_context(_importing_later)
                if self not in sys.meta_path:
                    stack.enter_context(self.in_force())
            if is_neighbour:
                return self._import_neighbour(name, fromlist)
            module = __import__(name, globals, locals, fromlist, level)
        return self._importlib if module is importlib else module

    def _import_module(self, name: str, package: str | None = None) -> Any:
        return self._import(resolve_name(name, package), fromlist=["__name__"])

    def __reduce__(self) -> str:
        """A fingerprint of code that holds `import_module` is the same for every reading."""
        return "imports"

    def _import_neighbour(self, name: str, fromlist: Any) -> ModuleType:
        first = name.partition(".")[0]
        module = __import__(f"{self._package}.{name}", fromlist=fromlist or ["__name__"])
        neighbour = sys.modules[f"{self._package}.{first}"]
        if first in sys.modules:  # a file called random.py need not hide random.random()
            vars(neighbour).setdefault("__getattr__", partial(getattr, sys.modules[first]))
        return module if fromlist else neighbour

    def _is_neighbour(self, name: str, importing_file: str | None) -> bool:
        spec = PathFinder.find_spec(name, [self._folder])
        if name == PACKAGE or not spec or not spec.origin or is_installed(spec.origin):
            return False
        imports_itself = importing_file is not None and Path(importing_file).resolve() == Path(spec.origin).resolve()
        return not (imports_itself and name in sys.modules)  # then it means the module whose name it has

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """As Python's own finders, but a designer's module is loaded from its source."""
        if name == self._package:
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = [self._folder]
            return package
        finders = [finder for finder in sys.meta_path if not isinstance(finder, FreshImports)]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        earlier_file = getattr(self._displaced.get(name), "__file__", None)
        if spec is None and earlier_file and Path(earlier_file).exists():
            spec = spec_from_file_location(name, earlier_file)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader) and not is_installed(spec.origin):
            spec.loader = _SourceLoader(name, spec.origin, self.builtins)
        return spec


def _take_designers_modules() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _is_designers(name)}


def _is_designers(name: str) -> bool:
    if name.partition(".")[0] in (PACKAGE, "__main__", "__mp_main__"):
        return False
    members = getattr(sys.modules.get(name), "__dict__", {})
    file = members.get("__file__")
    if isinstance(file, str):
        return file.endswith(".py") and not is_installed(file)
    folders = getattr(members.get("__path__"), "_path", members.get("__path__"))  # of a package without a file
    return isinstance(folders, list) and bool(folders) and not any(map(is_installed, folders))


class _SourceLoader(SourceFileLoader):
    """Ignores bytecode files, which are trusted by size and whole seconds and so can be stale."""

    def __init__(self, name: str, path: str, built_ins: Namespace) -> None:
        super().__init__(name, path)
        self._built_ins = built_ins

    def get_code(self, name: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._built_ins
        super().exec_module(module)
