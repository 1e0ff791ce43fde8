"""A kernel made of steps: it is compiled when it is first called, or found in the cache."""

import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import llvmlite
import numpy as np
from llvmlite import ir

from .. import cache
from ..entries import DONE, STATUS
from ..object_code import LoadedEntry, new_entry, object_code_for
from ..processor import checks_bounds, processor
from .data.arguments import TupleKind, pass_argument, step_value
from .machine.lanes import Lanes, writing
from .machine.vectors import I64
from .watching import Watcher

_compiling = threading.RLock()


@dataclass(eq=False)
class StepKernel:
    """The machine code for `play`, a function that calls steps and may write only to its last argument.

    There is one piece of code for each kind of arguments. It runs without the GIL.
    """

    play: Callable[..., None]
    scalar: bool
    name: str = ""  # in the cache. Without one it is not stored
    modules: Sequence[str] = ()  # they must import all the code that `play` is handed, so that an edit is seen
    watchers: Sequence[Watcher] = ()
    has_loops: bool = False  # see `Vectors`
    loaded: dict[TupleKind, LoadedEntry] = field(default_factory=dict, init=False)

    def __call__(self, *arguments: Any) -> None:
        numbers: list[int] = []
        kinds = pass_argument(arguments, numbers)
        self._entry_for(kinds, len(numbers))(numbers)

    def address_for(self, *arguments: Any) -> int:
        """That of the entry for arguments like these, which is compiled if need be."""
        numbers: list[int] = []
        kinds = pass_argument(arguments, numbers)
        return self._entry_for(kinds, len(numbers)).address

    def is_compiled_for(self, *arguments: Any) -> bool:
        """Whether that entry is in memory or in the cache."""
        kinds = pass_argument(arguments, [])
        return kinds in self.loaded or (bool(self.name) and cache.has(self._cached_name(kinds)))

    def rehearse(self, *arguments: Any) -> None:
        """Writes the instructions for arguments like these, and throws them away. That takes only a moment."""
        numbers: list[int] = []
        kinds = pass_argument(arguments, numbers)
        self._write(kinds, len(numbers))

    def _entry_for(self, kinds: TupleKind, count: int) -> LoadedEntry:
        if kinds not in self.loaded:
            with _compiling:
                if kinds not in self.loaded:
                    self.loaded[kinds] = LoadedEntry(self._object_code(kinds, count), count)
        return self.loaded[kinds]

    def _object_code(self, kinds: TupleKind, count: int) -> bytes:
        if not self.name:
            return object_code_for(self._write(kinds, count))
        name = self._cached_name(kinds)
        code: bytes | None = cache.load(name)
        if code is None:
            cache.before_compiling()
            code = object_code_for(self._write(kinds, count))
            cache.save(name, code)
        return code

    def _cached_name(self, kinds: TupleKind) -> str:
        code = cache.code_digest(*sorted({self.play.__module__, *self.modules}))
        toolchain = sys.version, llvmlite.__version__, np.__version__, checks_bounds()
        return f"kernels/{self.name}-{cache.digest(code, repr(kinds), processor(), toolchain)}"

    def _write(self, kinds: TupleKind, count: int) -> Any:
        """The entry, with all its instructions."""
        entry = new_entry([I64] * count)
        builder = ir.IRBuilder(entry.append_basic_block("stack"))
        body = entry.append_basic_block("body")
        builder.branch(body)
        builder.position_at_end(body)
        numbers = iter(entry.args[len(entry.args) - count :])
        with writing(Lanes(builder, self.scalar, self.watchers, has_loops=self.has_loops)):
            *others, last = kinds.members
            read_only = [step_value(kind, numbers, read_only=True) for kind in others]
            self.play(*read_only, step_value(last, numbers, read_only=False))
        builder.ret(STATUS(DONE))
        return entry
