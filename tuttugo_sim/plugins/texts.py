"""The words that a designer's code passes to a method, as far as that can be told without running it."""

import dis
import marshal
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType

from .reading import code_objects
from .recipes import Recipe
from .snapshots import Code


@lru_cache(maxsize=64)
def texts_given_to(code: Code, methods: Collection[str]) -> set[str]:
    """If one is passed in a variable, it could be any single word that the code holds."""
    parts = list(_parts_of(code.recipe, set()))
    steps = [step for part in parts if isinstance(part, CodeType) for step in dis.get_instructions(part)]
    given = [after for step, after in pairwise(steps) if _loads(step, methods)]
    texts = {step.argval for step in given if step.opname == "LOAD_CONST" and isinstance(step.argval, str)}
    if all(step.opname == "LOAD_CONST" for step in given):
        return texts
    constants = [step.argval for step in steps if step.opname == "LOAD_CONST"]
    held = (word for each in (*parts, *constants) for word in (each if isinstance(each, tuple) else [each]))
    return texts | {word for word in held if isinstance(word, str) and word.isidentifier()}


def _loads(step: dis.Instruction, methods: Collection[str]) -> bool:
    return step.opname in ("LOAD_METHOD", "LOAD_ATTR") and step.argval in methods


def _parts_of(part: object, seen: set[Recipe]) -> Iterator[object]:
    """The code objects in a recipe, and the values of the names that they read."""
    if isinstance(part, dict):
        yield from part.values()
        yield from _parts_of(tuple(part.values()), seen)
    elif isinstance(part, tuple):
        yield from (found for each in part for found in _parts_of(each, seen))
    elif isinstance(part, Recipe) and part not in seen:
        seen.add(part)
        if part.make is marshal.loads:
            yield from code_objects(marshal.loads(*part.parts))
        yield from _parts_of((*part.parts, *part.later), seen)
