"""`min`, `max` and `sorted` with a `key`.

numba cannot pass on a lambda that reads the variables round it. So the call is replaced by the body of a function
from here, into which numba then writes the lambda's own.
"""

from typing import Any

from numba.core import ir
from numba.core.ir_utils import build_definitions, get_definition, guard

from .explain import CodeError
from .statements import operation_of


def _greatest(items: Any, key: Any) -> Any:
    is_first = True
    for item in items:
        value = key(item)
        if is_first:
            best, best_value, is_first = item, value, False
        elif value > best_value:
            best, best_value = item, value
    if is_first:
        raise ValueError("max() is given no items")
    return best


def _least(items: Any, key: Any) -> Any:
    is_first = True
    for item in items:
        value = key(item)
        if is_first:
            best, best_value, is_first = item, value, False
        elif value < best_value:
            best, best_value = item, value
    if is_first:
        raise ValueError("min() is given no items")
    return best


def _sorted(items: Any, key: Any, reverse: bool = False) -> Any:
    """By insertion, which keeps equal items in their order, and compiles many times faster than numba's sort."""
    pairs = [(key(item), item) for item in items]
    for last in range(1, len(pairs)):
        for place in range(last, 0, -1):
            before, after = pairs[place - 1], pairs[place]
            if not (before[0] < after[0] if reverse else after[0] < before[0]):
                break
            pairs[place - 1], pairs[place] = after, before
    return [pair[1] for pair in pairs]


_WITH_KEY = ((max, {"key"}, _greatest), (min, {"key"}, _least), (sorted, {"key", "reverse"}, _sorted))


def write_out_calls_with_keys(function: Any) -> None:
    """Replaces each such call in numba's intermediate form of a function."""
    while _write_out_a_call(function):
        function._definitions = build_definitions(function.blocks)


def _write_out_a_call(function: Any) -> bool:
    from numba.core.inline_closurecall import inline_closure_call  # slow to import

    for block in function.blocks.values():
        for place, statement in enumerate(block.body):
            replacement = _replacement(function, statement)
            if replacement:
                blocks, _ = inline_closure_call(function, globals(), block, place, replacement)
                _move_to(statement.loc, blocks)
                return True
    return False


def _replacement(function: Any, statement: Any) -> Any:
    if operation_of(statement) != "call":
        return None
    callee = guard(get_definition, function, statement.value.func)
    if not isinstance(callee, ir.Global):
        return None
    keywords = set(dict(statement.value.kws))
    for built_in, allowed, replacement in _WITH_KEY:
        if callee.value is built_in and "key" in keywords:
            if len(statement.value.args) != 1 or keywords - allowed:
                name = built_in.__name__
                raise CodeError(f"with key=, {name}() takes one list or range, and no default.", statement.loc)
            return replacement
    return None


def _move_to(location: Any, blocks: Any) -> None:
    """An error is then given the designer's line."""
    for block in blocks.values():
        for statement in block.body:
            statement.loc = location
            if isinstance(statement, ir.Assign):
                statement.value.loc = location
