"""What all of a designer's plugins share: a name, parameters, functions that can be pinned, and a spec."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from ..base import names
from ..base.errors import InputError, PolicyError, concerning
from ..base.kinds import Kind
from ..measure.wording import typed
from .parameters import Parameter
from .reading import CallableInCode, Reading
from .snapshots import Code, snapshot

IN_PYTHON = "python"  # stands in a spec for the file of a plugin that has none


class Naming(NamedTuple):
    """How users name one sort of plugin."""

    noun: str
    key: str  # in a file and in Python
    option: str  # on the command line
    decorator: str
    usage: str  # its function's parameters, for example
    most: int  # in one list
    may_repeat: bool = False

    def is_key(self, spelling: object) -> bool:
        """The singular will do."""
        return names.find(spelling, (self.key, self.option)) is not None


@dataclass(frozen=True, eq=False, repr=False)
class Plugin(CallableInCode):
    naming: ClassVar[Naming]
    reading: ClassVar[type[Reading]] = Reading

    name: str
    interface: Any  # has `game`, and the `constants` that a parameter may name
    doc: str
    defaults: dict[str, Any] = field(default_factory=dict)
    kinds: dict[str, Kind[Any]] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)  # by decision or moment, until pinned
    code: dict[str, Code] = field(default_factory=dict)  # likewise, once pinned
    own: bool = True  # the designer's
    file: str = ""
    shown_file: str = ""  # in its label, when another has its name
    place: str = ""  # of a policy that was given by seat, until it is seated: a number, "last" or "others"

    def __call__(self, /, *unnamed: object, **parameters: object) -> Self:
        """A variation, with these parameters."""
        if len(unnamed) > len(self.kinds):
            raise InputError(f"{self.subject} has these parameters: {', '.join(self.kinds) or 'none'}.")
        given: dict[str, Any] = {}
        with concerning(self.subject):
            for spelling, value in [*zip(self.kinds, unnamed, strict=False), *parameters.items()]:
                if (name := names.choose(spelling, self.settable, "parameter")) in given:
                    raise InputError(f"{name} is given twice.", spelling)
                given[name] = self.settable[name].read(name, value)
        return replace(self, given=self.given | given)

    @property
    def settable(self) -> Mapping[str, Kind[Any]]:
        """All that can be given by name. Its functions take only `kinds`."""
        return self.kinds

    def _add(self, occasion: str, function: Callable[..., Any]) -> Self:
        function = getattr(function, "py_func", function)
        declared = list(inspect.signature(function).parameters.values())
        if not declared or any(each.kind != each.POSITIONAL_OR_KEYWORD for each in declared):
            first, usage = self.naming.usage.partition(",")[0], self.naming.usage
            raise PolicyError(f"{function.__name__} must take a {first} and then plain parameters: ({usage}).")
        self.functions[occasion] = function
        self.defaults.clear()  # the function may replace one with other defaults
        self.kinds.clear()
        for each in self.functions.values():
            for parameter in list(inspect.signature(each).parameters.values())[1:]:
                if self.defaults.get(parameter.name, parameter.empty) is parameter.empty:
                    self.defaults[parameter.name] = parameter.default
                    self.kinds[parameter.name] = Parameter(parameter.default, self.interface.constants)
        return self

    def as_helper(self) -> Callable[..., Any] | None:
        """Its first function, with the parameters that were given as the defaults."""
        if not (function := next(iter(self.functions.values()), None)):
            return None
        defaults: list[Any] = []
        for parameter in reversed([*inspect.signature(function, follow_wrapped=False).parameters.values()]):
            if (default := self.given.get(parameter.name, parameter.default)) is parameter.empty:
                break
            defaults.insert(0, default)
        return FunctionType(function.__code__, function.__globals__, None, tuple(defaults), function.__closure__)

    @property
    def parameters(self) -> dict[str, Any]:
        values = {name: self.given.get(name, default) for name, default in self.defaults.items()}
        with concerning(self.subject):
            for name in (name for name, value in values.items() if value is inspect.Parameter.empty):
                raise InputError(f"{name} needs a value, as in {self.name}({name}=1).")
            return {name: self.kinds[name].read(name, value) for name, value in values.items()}

    @property
    def in_force(self) -> dict[str, Any]:
        """Its parameters, and whatever else was given that changes its play."""
        return self.parameters

    @property
    def subject(self) -> str:
        """As messages name it."""
        return f"{self.naming.noun} {self.name}"

    @property
    def label(self) -> str:
        """The name with the parameters that were given."""
        return self.with_place(self._text(self.shown_file, self.given))

    def with_place(self, text: str) -> str:
        return f"{self.place}={text}" if self.place else text

    @property
    def spec(self) -> str:
        """What its option takes to get this one, and never another."""
        return self._text(self._home, self.given)

    @property
    def full_spec(self) -> str:
        """With every parameter."""
        return self._text(self._home, self.in_force)

    @property
    def _home(self) -> str:
        return self.file or (IN_PYTHON if self.own else "")

    def _text(self, file: str, parameters: Mapping[str, object]) -> str:
        texts = [f"{name}={typed(parameters[name])}" for name in self.settable if name in parameters]
        call = f"{self.name}({', '.join(texts)})" if texts else self.name
        return f"{file}:{call}" if file else call

    def is_part(self, name: str) -> bool:
        """Whether a file's variable of that name holds this plugin only because it adds a function to it."""
        return False

    def from_file(self, name: str, file: str) -> Self:
        return replace(self, name=name, file=file) if self.functions else self

    def pinned(self) -> Self:
        """With its helpers and constants as they are now, safe from later edits."""
        if not self.functions:
            return self
        code = {name: snapshot(each, self.reading) for name, each in self.functions.items()}
        defaults = {name: copy.copy(default) for name, default in self.defaults.items()}
        return replace(self, functions={}, code=code, defaults=defaults, kinds=dict(self.kinds))

    @property
    def fingerprints(self) -> dict[str, str]:
        return {occasion: code.fingerprint for occasion, code in sorted(self.code.items())}

    @property
    def definition(self) -> str:
        """The same for a pinned plugin with any parameters."""
        return repr((self.name, self.fingerprints, self.defaults))

    def __repr__(self) -> str:
        return f"<{self.interface.game} {self.naming.noun} {self.label}>"


P = TypeVar("P", bound=Plugin)
