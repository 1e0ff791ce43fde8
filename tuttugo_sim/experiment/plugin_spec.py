"""Reads `name`, `name(limit=400)` and `file.py:name(limit=400)`. Only the named file is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..base import names, values
from ..base.errors import InputError, concerning, shown
from ..base.files import as_path
from ..base.limits import MOST_POLICIES
from ..engine.descriptor import Descriptor
from ..plugins.plugin import IN_PYTHON
from ..plugins.plugin_files import plugins_in
from ..plugins.policy import Policy

_SPEC = re.compile(r"(?:(?P<file>.+\.py)\s*:)?(?P<name>\w[\w\s\-]*)(?:\((?P<inside>.*)\))?", re.I | re.S)
PYTHON_SPEC = re.compile(rf"{IN_PYTHON}(?:#(?P<number>\d{{1,6}}))?:(?P<name>[^()]+)(?:\((?P<inside>.*)\))?", re.S)
_NAMED = re.compile(r"(?:^|,)\s*([^\W\d][\w \-]*)=")
_LONGEST = 2000


def read_policy(game: Descriptor, spec: object, folder: Path = Path()) -> Policy:
    """A pinned policy. A file is looked for from `folder`."""
    policy = spec if isinstance(spec, Policy) else _parse(game, spec, folder)
    if policy.interface.game != game.name:
        raise InputError(f"policy {policy.name} is for {policy.interface.game}, not for {game.name}.", "policies")
    return policy.pinned()


def read_policies(game: Descriptor, specs: object, folder: Path = Path()) -> tuple[Policy, ...]:
    """From one policy or a list of them."""
    several = list(specs) if isinstance(specs, list | tuple) else [specs]
    if len(several) > MOST_POLICIES:
        raise InputError(f"policies has {len(several):,} entries. The limit is {MOST_POLICIES}.", "policies")
    keys = [spec if isinstance(spec, str) else id(spec) for spec in several]  # one given twice is one policy
    read = {key: read_policy(game, spec, folder) for key, spec in dict(zip(keys, several, strict=True)).items()}
    return tuple(read[key] for key in keys)


def _parse(game: Descriptor, spec: object, folder: Path) -> Policy:
    if callable(spec):
        raise InputError(f"{getattr(spec, '__name__', spec)} needs the game's @policy decorator.", "policies")
    if isinstance(spec, str) and (match := PYTHON_SPEC.fullmatch(spec.strip())):
        name = match["name"]
        several = f" It is number {match['number']} of that name: give them all, in order." if match["number"] else ""
        raise InputError(
            f"policy {name} was written in Python and has no file. Give it again: pass it from Python, as in "
            f"policies=[{name}], or put it in a file and name it, as in --policy 'mine.py:{name}'.{several}",
            "policies",
        )
    match = _SPEC.fullmatch(spec.strip()) if isinstance(spec, str) and len(spec) <= _LONGEST else None
    if not match:
        raise InputError(
            f"policy {shown(spec)} is not understood. Write name, name(parameter=value) or file.py:name.", "policies"
        )
    known = plugins_in(folder / as_path(match["file"], "policy"), Policy) if match["file"] else game.policies
    what = f"policy in {match['file']}" if match["file"] else "policy"
    return with_parameters(known[names.choose(match["name"].strip(), known, what, "policies")], match["inside"] or "")


def with_parameters(policy: Policy, inside: str) -> Policy:
    """`inside` is what a spec has in its brackets."""
    unnamed, *named = _NAMED.split(inside.strip().removesuffix(","))
    with concerning(f"policy {policy.name}"):
        keys = [key.strip() for key in named[::2]]
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise InputError(f"{twice[0]} is given twice.")
        positional = list(_positional(unnamed))
    return policy(*positional, **{key: value.strip() for key, value in zip(keys, named[1::2], strict=True)})


def _positional(text: str) -> Iterator[object]:
    """Values given without names. A list in brackets is one of them."""
    for part in filter(None, (part.strip(", ") for part in re.split(r"(\[[^\[\]]*\])", text))):
        yield from (not part.startswith("[") and values.as_list(part, or_number=True)) or [part]
