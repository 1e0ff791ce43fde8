"""While a designer's file runs, every module of theirs that it imports is read again from its source."""

import builtins
import importlib
import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .libraries import PACKAGE, is_installed

_readings = itertools.count()


@contextmanager
def importing_afresh(folder: Path) -> Iterator[dict[str, Any]]:
    """Yields the built-ins to run the file with. Python's own imports are as they were afterwards."""
    before, path = _take_own_modules(), sys.path[:]
    importer = _Importer(folder, before)
    sys.meta_path.insert(0, importer)
    sys.path.append(str(folder))  # last, so that a library never gets a neighbour in place of Python's module
    importlib.invalidate_caches()
    try:
        yield importer.builtins
    finally:
        sys.meta_path.remove(importer)
        sys.path[:] = path
        _take_own_modules()
        sys.modules.update(before)


def _take_own_modules() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name, module in list(sys.modules.items()) if _is_own(name, module)}


def _is_own(name: str, module: object) -> bool:
    if name.partition(".")[0] in (PACKAGE, "__main__", "__mp_main__"):
        return False
    members = getattr(module, "__dict__", {})
    if isinstance(file := members.get("__file__"), str):
        return file.endswith(".py") and not is_installed(file)
    folders = getattr(members.get("__path__"), "_path", members.get("__path__"))  # of a package without a file
    return isinstance(folders, list) and bool(folders) and not any(map(is_installed, folders))


class _Importer:
    def __init__(self, folder: Path, before: dict[str, ModuleType]) -> None:
        self.folder, self.before = str(folder), before
        self.package = f"_beside_{next(_readings)}"  # holds the neighbours, whose names may be taken
        self.builtins = vars(builtins) | {"__import__": self._import}

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        first = name.partition(".")[0]
        if level or not self._is_neighbour(first, (globals or {}).get("__file__")):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", fromlist=fromlist or ["__name__"])
        neighbour = sys.modules[f"{self.package}.{first}"]
        if hidden := sys.modules.get(first):  # a file called random.py need not hide random.random()
            vars(neighbour).setdefault("__getattr__", partial(getattr, hidden))
        return module if fromlist else neighbour

    def _is_neighbour(self, name: str, importer: str | None) -> bool:
        spec = PathFinder.find_spec(name, [self.folder]) if name != PACKAGE else None
        if not (spec and spec.origin) or is_installed(spec.origin):
            return False
        return not (name in sys.modules and importer and Path(importer).resolve() == Path(spec.origin).resolve())

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == self.package:
            package = ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = [self.folder]
            return package
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if not isinstance(finder, _Importer))
        spec = next(filter(None, others), None)
        if spec is None and (file := getattr(self.before.get(name), "__file__", None)) and Path(file).exists():
            spec = spec_from_file_location(name, file)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader) and not is_installed(spec.origin):
            spec.loader = _FromSource(name, spec.origin, self.builtins)
        return spec


class _FromSource(SourceFileLoader):
    """Bytecode files are trusted by size and whole seconds, and so can be stale."""

    def __init__(self, name: str, path: str, built_ins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self.built_ins = built_ins

    def get_code(self, name: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.built_ins
        super().exec_module(module)
