"""A policy: a name, parameters, and either the designer's functions or a built-in table."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any

import numpy as np

from ..base import names
from ..base.errors import InputError, PolicyError, concerning
from ..base.kinds import Kind
from ..base.rules import Rules
from ..measure.wording import typed
from .libraries import PACKAGE
from .parameters import Parameter
from .reading import CallableInCode
from .snapshots import Code, snapshot

IN_PYTHON = "python"  # stands in a spec for the file of a policy that has none


@dataclass(frozen=True)
class Interface:
    """What a game lets a policy see and decide."""

    game: str
    decisions: tuple[str, ...]  # the decorated function makes the first
    position: np.dtype[Any]
    view_of: Callable[..., Any]  # builds the policy's view from a position
    constants: Mapping[str, int] = field(default_factory=dict)  # names that a parameter may take

    def policy(self, function: Callable[..., Any]) -> "Policy":
        """Decorate `function(view, **parameters)` to make a policy of it."""
        function = getattr(function, "py_func", function)
        policy = Policy(function.__name__, self, inspect.getdoc(function) or "", own=_is_own(function))
        return policy.decide(self.decisions[0], function)

    def table(
        self, check: Callable[[Any], object] | None = None, solved: bool = False, **kinds: Kind[Any]
    ) -> Callable[[Callable[..., Any]], "Policy"]:
        """Decorate `make_tactics(rules, **parameters)`, which returns what the kernel looks moves up in.

        A `solved` one takes the rules that it is solved for as well, after the rules in force.
        """

        def decorate(make_tactics: Callable[..., Any]) -> Policy:
            defaults = {name: inspect.signature(make_tactics).parameters[name].default for name in kinds}
            doc = inspect.getdoc(make_tactics) or ""
            return Policy(
                make_tactics.__name__, self, doc, defaults, kinds, make_tactics=make_tactics, check=check, solved=solved
            )

        return decorate


@dataclass(frozen=True, eq=False, repr=False)
class Policy(CallableInCode):
    """Call it with parameters to get a variation: `cautious(limit=500)`."""

    name: str
    interface: Interface
    doc: str
    defaults: dict[str, Any] = field(default_factory=dict)
    kinds: dict[str, Kind[Any]] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    code: dict[str, Code] = field(default_factory=dict)
    make_tactics: Callable[..., Any] | None = None
    check: Callable[[Any], object] | None = None
    solved: bool = False
    solved_for: Rules | None = None  # None: the rules in force
    own: bool = False  # the designer's
    file: str = ""
    shown_file: str = ""  # in its label, when another policy has its name

    def __call__(self, /, *unnamed: object, **parameters: object) -> "Policy":
        if len(unnamed) > len(self.kinds):
            raise InputError(f"policy {self.name} has these parameters: {', '.join(self.kinds) or 'none'}.")
        given: dict[str, Any] = {}
        with concerning(f"policy {self.name}"):
            for spelling, value in [*zip(self.kinds, unnamed, strict=False), *parameters.items()]:
                if (name := names.choose(spelling, self.kinds, "parameter")) in given:
                    raise InputError(f"{name} is given twice.", spelling)
                given[name] = self.kinds[name].read(name, value)
        return replace(self, given=self.given | given)

    def decide(self, decision: str, function: Callable[..., Any]) -> "Policy":
        """Let `function` make one of this policy's decisions."""
        if self.make_tactics or (_is_own(function) and not self.own):
            raise PolicyError(f"{self.name} is built in and cannot be changed. Write a policy of your own.")
        function = getattr(function, "py_func", function)
        declared = list(inspect.signature(function).parameters.values())
        if not declared or any(each.kind != each.POSITIONAL_OR_KEYWORD for each in declared):
            raise PolicyError(f"{function.__name__} must take a view and then plain parameters: (view, limit=400).")
        self.functions[decision] = function
        self.defaults.clear()  # the function may replace one with other defaults
        self.kinds.clear()
        for each in self.functions.values():
            for parameter in list(inspect.signature(each).parameters.values())[1:]:
                if self.defaults.get(parameter.name, parameter.empty) is parameter.empty:
                    self.defaults[parameter.name] = parameter.default
                    self.kinds[parameter.name] = Parameter(parameter.default, self.interface.constants)
        return self

    def as_helper(self) -> Callable[..., Any] | None:
        """Its first decision, with the parameters that were given as the defaults."""
        if not (function := next(iter(self.functions.values()), None)):
            return None
        defaults: list[Any] = []
        for parameter in reversed([*inspect.signature(function, follow_wrapped=False).parameters.values()]):
            if (default := self.given.get(parameter.name, parameter.default)) is parameter.empty:
                break
            defaults.insert(0, default)
        return FunctionType(function.__code__, function.__globals__, None, tuple(defaults), function.__closure__)

    def __getattr__(self, name: str) -> Callable[[Callable[..., Any]], "Policy"]:
        """`@cautious.keep` adds the decision of that name."""
        if "interface" not in vars(self) or name not in self.interface.decisions:
            raise AttributeError(f"a policy has no decision or attribute '{name}'")
        return lambda function: self.decide(name, function)

    @property
    def parameters(self) -> dict[str, Any]:
        values = {name: self.given.get(name, default) for name, default in self.defaults.items()}
        with concerning(f"policy {self.name}"):
            for name in (name for name, value in values.items() if value is inspect.Parameter.empty):
                raise InputError(f"{name} needs a value, as in {self.name}({name}=1).")
            return {name: self.kinds[name].read(name, value) for name, value in values.items()}

    @property
    def label(self) -> str:
        """The name with the parameters that were given."""
        return self._text(self.shown_file, self.given)

    @property
    def spec(self) -> str:
        """What `--policy` takes to get this policy, and never another."""
        return self._text(self._home, self.given)

    @property
    def full_spec(self) -> str:
        """With every parameter."""
        return self._text(self._home, self.parameters)

    @property
    def _home(self) -> str:
        return self.file or (IN_PYTHON if self.own else "")

    def _text(self, file: str, parameters: Mapping[str, object]) -> str:
        texts = [f"{name}={typed(parameters[name])}" for name in self.kinds if name in parameters]
        call = f"{self.name}({', '.join(texts)})" if texts else self.name
        return f"{file}:{call}" if file else call

    def from_file(self, name: str, file: str) -> "Policy":
        return replace(self, name=name, file=file) if self.functions else self

    def pinned(self) -> "Policy":
        """This policy with its helpers and constants as they are now, safe from later edits."""
        if not self.functions:
            return self
        code = {name: snapshot(each) for name, each in self.functions.items()}
        defaults = {name: copy.copy(default) for name, default in self.defaults.items()}
        return replace(self, functions={}, code=code, defaults=defaults, kinds=dict(self.kinds))

    def identity(self) -> object:
        """All that a pinned policy's moves depend on, beside the game's own code and rules."""
        code = {decision: code.fingerprint for decision, code in self.code.items()}
        return code or self.name, self.parameters, self.solved_for and self.solved_for.flat()

    def check_for(self, rules: Rules) -> None:
        if self.check:
            with concerning(f"policy {self.name}"):
                self.check(self.solved_for or rules)

    def tactics(self, rules: Rules) -> Any:
        if self.make_tactics is None:
            return None
        both = (rules, self.solved_for or rules) if self.solved else (rules,)
        return self.make_tactics(*both, **self.parameters)

    def __repr__(self) -> str:
        return f"<{self.interface.game} policy {self.label}>"


def _is_own(function: Callable[..., Any]) -> bool:
    return not (function.__module__ or "").startswith(f"{PACKAGE}.")
