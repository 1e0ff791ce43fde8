"""How to make a value again from plain data.

Compiled code is made from a recipe and from nothing else, so a digest of the recipe covers all that it can read.
"""

import hashlib
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..jit.cache import digest

PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes)


@dataclass(eq=False, repr=False)
class Recipe:
    """`make(*parts)`, and then `finish(made, *later)`. Only `later` may lead back to this recipe.

    A part is a recipe, a `PLAIN` value, or a tuple or dict of parts.
    """

    make: Callable[..., Any]
    parts: tuple[Any, ...] = ()
    finish: Callable[..., object] | None = None
    later: tuple[Any, ...] = ()
    shown: object = None  # described in place of `parts`


@dataclass(frozen=True)
class _Whole:
    value: Any

    def __call__(self) -> Any:
        return self.value


def as_it_is(value: object, shown: object) -> Recipe:
    """For a value that is not taken apart. `shown` must change whenever the value could matter."""
    return Recipe(_Whole(value), shown=shown)


def cook(recipe: Recipe, instead: Mapping[Any, Callable[..., Any]] | None = None) -> Any:
    """`instead` has makers to use in place of the recipe's."""
    made: dict[Recipe, Any] = {}

    def value_of(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(value_of, part))
        if isinstance(part, dict):
            return {key: value_of(item) for key, item in part.items()}
        if not isinstance(part, Recipe):
            return part
        parts = () if part in made else value_of(part.parts)
        if part not in made:  # making its parts may have made it
            made[part] = next((new for old, new in (instead or {}).items() if old is part.make), part.make)(*parts)
            if part.finish:
                part.finish(made[part], *value_of(part.later))
        return made[part]

    return value_of(recipe)


def fingerprint(recipe: Recipe) -> str:
    numbers: dict[Recipe, int] = {}

    def describe(part: Any) -> object:
        if isinstance(part, tuple):
            return ["tuple", *map(describe, part)]
        if isinstance(part, dict):
            return ["dict", *map(describe, part.items())]
        if not isinstance(part, Recipe):
            return type(part).__name__, _exactly(part)
        if part in numbers:
            return numbers[part]
        numbers[part] = len(numbers)
        steps = [getattr(step, "__name__", "") for step in (part.make, part.finish)]
        return steps, describe(part.parts if part.shown is None else part.shown), describe(part.later)

    return digest(describe(recipe))


def _exactly(value: Any) -> str:
    if type(value) not in PLAIN:
        raise TypeError(f"a recipe cannot hold a {type(value).__name__}")
    if isinstance(value, float | complex):
        return struct.pack("<dd", value.real, value.imag).hex()
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    return hex(value) if isinstance(value, int) else repr(value)
