"""A plugin is a policy, a house rule or an own metric. This is what they share: a name, parameters and functions.

A plugin starts out *live*, with the designer's functions. As a question begins it is *pinned*: its code is captured as
it stands, so that a later edit cannot reach a run that is under way.
"""

import copy
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

from ..base import names
from ..base.aliases import Function, Parameters, Typed
from ..base.errors import InputError, PolicyError, add_once, concerning, shown
from ..base.kinds import Kind
from ..jit.cache import digest
from ..measure.wording import typed
from .capture import CallableInCode
from .parameters import Parameter

if TYPE_CHECKING:
    from .capture.snapshot import Snapshot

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
        """Whether this is its key. The singular will do."""
        return names.find(spelling, (self.key, self.option)) is not None

    def misuse(self, problem: str, decorator: str = "") -> PolicyError:
        """The error for a decorator that is written wrongly. It says what to write."""
        return PolicyError(f"{problem}. Write {decorator or self.decorator} above `def mine({self.usage}):`.")

    def decorated(self, arguments: tuple[Any, ...], keywords: Typed, decorator: str = "") -> FunctionType:
        """The function that a decorator was called with. Anything else is refused."""
        function = getattr(arguments[0], "py_func", arguments[0]) if len(arguments) == 1 and not keywords else None
        if isinstance(function, FunctionType):
            return function
        if isinstance(function, Plugin):
            raise self.misuse(f"{function.subject} is decorated twice", decorator)
        if callable(function):
            what = f"the class {function.__name__}" if isinstance(function, type) else f"a {type(function).__name__}"
            raise self.misuse(f"the decorator needs a plain function, not {what}", decorator)
        given = ", ".join([*map(shown, arguments), *(f"{name}=" for name in keywords)])
        raise self.misuse(f"the decorator does not take {given or 'empty brackets'}", decorator)


@dataclass(frozen=True, eq=False, repr=False)
class Plugin(CallableInCode):
    """A named set of functions with parameters. Each function is for an *occasion*: a decision or a moment."""

    naming: ClassVar[Naming]

    name: str
    interface: Any  # has `game`, and the `constants` that a parameter may name
    doc: str
    defaults: Parameters = field(default_factory=dict)  # by parameter
    kinds: dict[str, Kind[Any]] = field(default_factory=dict)  # likewise
    given: Parameters = field(default_factory=dict)  # the parameters that were set
    functions: dict[str, Function] = field(default_factory=dict)  # by occasion, while it is live
    code: dict[str, "Snapshot"] = field(default_factory=dict)  # by occasion, once it is pinned
    own: bool = True  # the designer's
    file: str = ""
    shown_file: str = ""  # in its label, when another has its name
    place: str = ""  # of a policy that was given by seat, until it is seated: a number, "last" or "others"

    def __call__(self, /, *unnamed: object, **parameters: object) -> Self:
        """A variation, with these parameters."""
        if len(unnamed) > len(self.kinds):
            raise InputError(f"{self.subject} has these parameters: {', '.join(self.kinds) or 'none'}.")
        given: Parameters = {}
        with concerning(self.subject):
            for spelling, value in [*zip(self.kinds, unnamed, strict=False), *parameters.items()]:
                name = names.choose(spelling, self.settable, "parameter")
                add_once(given, name, self.settable[name].read(name, value), spelling)
        return replace(self, given=self.given | given)

    def __repr__(self) -> str:
        return f"<{self.interface.game} {self.naming.noun} {self.label}>"

    # Parameters

    @property
    def settable(self) -> Mapping[str, Kind[Any]]:
        """All that can be given by name. Its functions take only `kinds`."""
        return self.kinds

    @property
    def parameters(self) -> Parameters:
        """The value of each parameter of its functions."""
        values = {}
        with concerning(self.subject):
            for name, default in self.defaults.items():
                value = self.given.get(name, default)
                if value is inspect.Parameter.empty:
                    raise InputError(f"{name} needs a value, as in {self.name}({name}=1).")
                values[name] = self.kinds[name].read(name, value)
        return values

    @property
    def in_force(self) -> Parameters:
        """Its parameters, and whatever else was given that changes its play."""
        return self.parameters

    # Names

    @property
    def subject(self) -> str:
        """As messages name it."""
        return f"{self.naming.noun} {self.name}"

    @property
    def label(self) -> str:
        """The name with the parameters that were given."""
        return self.with_place(self._spelt(self.shown_file, self.given))

    def with_place(self, text: str) -> str:
        """`text` for the seat that this was given for, if any."""
        return f"{self.place}={text}" if self.place else text

    @property
    def spec(self) -> str:
        """What its option takes to get this one, and never another."""
        return self._spelt(self._source, self.given)

    @property
    def full_spec(self) -> str:
        """The spec with every parameter."""
        return self._spelt(self._source, self.in_force)

    @property
    def _source(self) -> str:
        return self.file or (IN_PYTHON if self.own else "")

    def _spelt(self, file: str, parameters: Parameters) -> str:
        texts = [f"{name}={typed(parameters[name])}" for name in self.settable if name in parameters]
        call = f"{self.name}({', '.join(texts)})" if texts else self.name
        return f"{file}:{call}" if file else call

    # Functions

    def _add(self, occasion: str, function: Function) -> Self:
        declared = _parameters_of(function)
        if not declared or any(each.kind != each.POSITIONAL_OR_KEYWORD for each in declared):
            first, usage = self.naming.usage.partition(",")[0], self.naming.usage
            raise PolicyError(f"{function.__name__} must take a {first} and then plain parameters: ({usage}).")
        self.functions[occasion] = function
        self.defaults.clear()  # the function may replace one with other defaults
        self.kinds.clear()
        for each in self.functions.values():
            for parameter in _parameters_of(each)[1:]:
                has_default = self.defaults.get(parameter.name, parameter.empty) is not parameter.empty
                if not has_default and self._is_parameter(parameter.default):
                    self.defaults[parameter.name] = parameter.default
                    self.kinds[parameter.name] = Parameter(parameter.default, self.interface.constants)
        return self

    def _is_parameter(self, default: object) -> bool:
        return True

    def as_helper(self) -> Function | None:
        """Its first function, with the parameters that were given as the defaults."""
        if not self.functions:
            return None
        function = next(iter(self.functions.values()))
        defaults: list[Any] = []
        for parameter in reversed([*inspect.signature(function, follow_wrapped=False).parameters.values()]):
            default = self.given.get(parameter.name, parameter.default)
            if default is parameter.empty:
                break
            defaults.insert(0, default)
        return FunctionType(function.__code__, function.__globals__, None, tuple(defaults), function.__closure__)

    def is_part(self, name: str) -> bool:
        """Whether a file's variable of that name holds this plugin only because it adds a function to it."""
        return False

    def from_file(self, name: str, file: str) -> Self:
        """As the variable of that name in that file. A built-in one stays as it is."""
        return replace(self, name=name, file=file) if self.functions else self

    def hint_for(self, reason: str) -> str:
        """What else to say to a designer whose code cannot be compiled for this reason."""
        return ""

    # Pinning

    def pinned(self) -> Self:
        """With its helpers and constants as they are now, safe from later edits."""
        if not self.functions:
            return self
        from .capture.snapshot import take_snapshot  # which needs numba

        code = {occasion: take_snapshot(function) for occasion, function in self.functions.items()}
        defaults = {name: copy.copy(default) for name, default in self.defaults.items()}
        return replace(self, functions={}, code=code, defaults=defaults, kinds=dict(self.kinds))

    @property
    def fingerprint(self) -> str:
        """Of a pinned plugin's code and the values that it reads. It is the same in any process and any folder."""
        return digest({occasion: snapshot.fingerprint for occasion, snapshot in self.code.items()})

    @property
    def reuse_keys(self) -> dict[str, str]:
        """By occasion, what must be the same for games that a pinned plugin has played to be used again."""
        return {occasion: snapshot.reuse_key for occasion, snapshot in self.code.items()}

    @property
    def definition(self) -> str:
        """The same for a pinned plugin with any parameters."""
        return digest(self.name, self.fingerprint, self.reuse_keys, self.defaults)


def without_file(spec: str) -> str:
    """A spec's name and parameters."""
    return spec.rpartition(":")[2]


P = TypeVar("P", bound=Plugin)


def _parameters_of(function: Function) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())
