"""Tells a designer when a plugin's code is not what it was in a stored result."""

import sys
from collections.abc import Iterable, Mapping

from ..base.version import VERSION
from .plugin import Plugin

# By plugin, as in "house rule pity". There are several where plugins share a name.
Fingerprints = dict[str, list[str]]

# Bytecode differs between versions of Python, and so fingerprints do.
_MADE_BY = f"tuttugo-sim {VERSION} on Python {sys.version_info.major}.{sys.version_info.minor}"


def fingerprints_of(plugins: Iterable[Plugin], others: Mapping[str, str]) -> Fingerprints:
    """What a result stores of the designer's own among these pinned plugins, and of `others`, which go by subject."""
    found = {subject: {f"{fingerprint} {_MADE_BY}"} for subject, fingerprint in others.items()}
    for plugin in plugins:
        if plugin.own:
            found.setdefault(plugin.subject, set()).add(f"{plugin.fingerprint} {_MADE_BY}")
    return {subject: sorted(each) for subject, each in sorted(found.items())}


def edit_notes(before: Fingerprints, after: Fingerprints, where: str) -> list[str]:
    """A sentence for each plugin that both have, but with other code. `where` follows "differs"."""
    notes = []
    for subject in sorted(before.keys() & after.keys()):
        old, new = (dict(each.partition(" ")[::2] for each in side[subject]) for side in (before, after))
        if old.keys() <= new.keys() or new.keys() <= old.keys():
            continue
        if set(old.values()) == set(new.values()):
            notes.append(f"The code of {subject}, or a value that it reads, differs {where}.")
        else:
            notes.append(f"The code of {subject} may differ {where}: other versions of Python or tuttugo-sim ran it.")
    return notes
