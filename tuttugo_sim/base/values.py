"""Numbers and lists as people type them. Whatever could be read two ways is asked back."""

import json
import math
import numbers
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeGuard

import numpy as np

from .errors import InputError, shown

_NUMBER = re.compile(
    r"(?P<digits>[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?)"
    r" ?(?P<suffix>[km%]?)",
    re.IGNORECASE | re.ASCII,
)
_SUFFIXES = {"": Decimal(1), "k": Decimal(1000), "m": Decimal(1_000_000), "%": Decimal("0.01")}
_WITH_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", re.ASCII)  # 1,500
_ZERO_LED_GROUP = re.compile(r",0\d\d(?!\d)", re.ASCII)  # the ",000" of 5,000, which can only be thousands
DOT_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}", re.ASCII)  # 10.000
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LONGEST_NUMBER = 60
_DEEPEST = 20
_LARGEST_NUMBER = 10**4000  # Python refuses to write out a number much beyond this


def native(value: Any, depth: int = 0) -> Any:
    """A value with Python's own types in place of numpy's and pandas', wherever they lie in it."""
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        raise InputError("a number is far too large.")
    if type(value) in (int, float, str, bool):
        return value
    if depth > _DEEPEST:
        raise InputError("a list or table holds itself, or is nested too deeply.")
    if isinstance(value, np.floating):
        return float(str(value))  # a float32 of 0.1 means 0.1, not 0.10000000149
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {str(native(key, depth + 1)): native(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [native(item, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if hasattr(value, "__array__") and not isinstance(value, type):
        array = np.asarray(value)
        return native(list(array) if array.ndim else array[()], depth + 1)
    return value


def as_table(value: Any) -> Any:
    """Turns a row of a DataFrame into a dict, for where a table of keys is wanted."""
    if hasattr(value, "to_dict") and hasattr(value, "keys"):
        value = dict(value)
    return native(value)


def as_json(value: object) -> Any:
    """A copy of a value as JSON gives it back, with lists for tuples."""
    return json.loads(json.dumps(value))


def is_number(value: object) -> TypeGuard[float]:
    """Whether a value is a number, which a switch is not."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_number(value: object) -> int | float | None:
    """The number that `value` stands for (an int if it is whole), or None."""
    if isinstance(value, str):
        return _number_in(value.strip())
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    number = float(value)
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() else number


def _number_in(text: str) -> int | float | None:
    if len(text) > _LONGEST_NUMBER:
        return None
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    exact = Decimal(match["digits"].replace(",", "")) * _SUFFIXES[match["suffix"].lower()]
    if not math.isfinite(exact):
        return None
    return int(exact) if exact == exact.to_integral_value() else float(exact)


def as_whole(value: object) -> int | None:
    """The whole number that `value` stands for, or None."""
    text = value.strip() if isinstance(value, str) else ""
    if DOT_THOUSANDS.fullmatch(text):
        raise InputError(f"is {text} meant as {text.replace('.', '')} or as {float(text):g}? Write it that way")
    number = as_number(value)
    return number if isinstance(number, int) else None


def unmistakable(text: str) -> str:
    """Rewrites each number such as 4.125 as 4.1250, so that `as_whole` need not ask about it."""
    return re.sub(rf"(?<![\w.]){DOT_THOUSANDS.pattern}(?![\w.])", r"\g<0>0", text)


def as_switch(value: object) -> bool | None:
    """The truth that `value` stands for, or None."""
    if isinstance(value, str):
        return _SWITCHES.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def as_list(value: object, or_number: bool = False) -> list[object] | None:
    """The items of a list, typed with or without brackets. None if `value` is a single thing.

    `or_number` says that one number would do too, which makes "1,500" a question.
    """
    value = native(value)
    if isinstance(value, list | tuple | range):
        return list(value)
    if not isinstance(value, str):
        return None
    text = value.strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        return list(split_items(text[1:-1]))
    if or_number and _WITH_THOUSANDS.fullmatch(text) and not _ZERO_LED_GROUP.search(text):
        raise two_readings(text)
    items = split_items(text)
    return list(items) if len(items) > 1 else None


def split_items(text: str) -> list[str]:
    """Splits at the commas that separate items, and not at those that group thousands."""
    text = text.strip().removesuffix(",")
    if not text:
        return []
    # A comma with a space beside it always separates.
    runs = re.split(r"\s*,\s+|\s+,", text)
    items = []
    for run in runs:
        items += _split_run(run, has_spaced_commas=len(runs) > 1)
    return items


def _split_run(run: str, has_spaced_commas: bool) -> list[str]:
    """Splits a stretch whose commas have no space beside them."""
    if _ZERO_LED_GROUP.search(run):
        items = re.split(r",(?!0\d\d(?!\d))", run)
        # In 5,000,250 the last comma could do either job.
        if any(re.match(r"\d{3}(?!\d)", item) for item in items[1:]):
            raise two_readings(run)
        return items
    parts = run.split(",")
    if not has_spaced_commas or not _WITH_THOUSANDS.fullmatch(run):
        return parts
    # In "1,500, 2,500" each is one number, but in "300,400, 500" a space may have been forgotten.
    if len(parts) == 2 and len(parts[0]) < 3:
        return [run]
    raise two_readings(run)


def two_readings(text: str) -> InputError:
    """The question to ask about text such as 1,500, where a list would do too."""
    return InputError(
        f"is {shown(text)} one number or several? Write numbers without commas (1500), "
        f"and lists in brackets with a space after each comma ([1500, 300])"
    )
