"""An experiment as a TOML file that reads back as the same experiment."""

from decimal import Decimal
from typing import Any

import tomli_w

from ..base.limits import LARGEST_FILE
from ..base.text import printable
from ..base.values import unmistakable


def experiment_text(experiment: dict[str, Any]) -> str:
    table = _with_clear_numbers(experiment)
    text = printable(tomli_w.dumps(table))
    # A range is written out value by value, and the longest fit in a file only without their indent.
    return text if len(text.encode()) <= LARGEST_FILE else printable(tomli_w.dumps(table, indent=0))


def _with_clear_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_clear_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_clear_numbers, value))
    return Decimal(clear) if isinstance(value, float) and (clear := unmistakable(str(value))) != str(value) else value
