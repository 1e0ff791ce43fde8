"""Finds the policies in a designer's file."""

from pathlib import Path

from ..base.errors import PolicyError
from .policy import Policy
from .running import run_file


def policies_in(path: Path) -> dict[str, Policy]:
    found = {name: value for name, value in run_file(path).items() if isinstance(value, Policy)}
    if not found:
        raise PolicyError(f"{path} has no policy. Decorate a function with the game's @policy.")
    return {name: policy.from_file(name, path.as_posix()) for name, policy in found.items()}
