"""Plugins of one sort that share a name are labelled by file, or as made in Python."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..plugins.plugin import IN_PYTHON, P, Plugin


def labeller(plugins: Iterable[P]) -> Callable[[tuple[P, ...]], tuple[P, ...]]:
    """What it returns gives any of `plugins` as much of its file's path as tells it from its namesakes."""
    homes: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for plugin in plugins:
        homes[plugin.name].add(_home(plugin))

    def labelled(plugin: P) -> P:
        home = _home(plugin)
        others = homes[plugin.name] - {home}
        ends = (home[-size:] for size in range(1, len(home) + 1) if others)
        shown = next((end for end in ends if all(other[-len(end) :] != end for other in others)), ())
        return replace(plugin, shown_file="/".join(shown)) if plugin.file else plugin

    return lambda lineup: tuple(map(labelled, lineup))


def python_homes(plugins: Iterable[Plugin]) -> dict[str, str]:
    """By `definition`, what stands for the file of each that has none: python, then python#2 for a namesake."""
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for plugin in (plugin for plugin in plugins if plugin.own and not plugin.file):
        known = homes[plugin.name]
        known.setdefault(plugin.definition, f"{IN_PYTHON}#{len(known) + 1}" if known else IN_PYTHON)
    return {code: home for known in homes.values() for code, home in known.items()}


def told_apart(lineups: Sequence[tuple[P, ...]]) -> tuple[tuple[P, ...], ...]:
    """Labelled by file. If some still read the same, the plugins made in Python are labelled so."""
    plugins = [plugin for lineup in lineups for plugin in lineup]
    labelled = tuple(map(labeller(plugins), lineups))
    if len({tuple(plugin.label for plugin in lineup) for lineup in labelled}) == len(labelled):
        return labelled
    homes = python_homes(plugins)
    return tuple(
        tuple(each if each.file else replace(each, shown_file=homes.get(each.definition, "")) for each in lineup)
        for lineup in labelled
    )


def _home(plugin: Plugin) -> tuple[str, ...]:
    return Path(plugin.file).resolve().parts if plugin.file else ()
