"""Gives different labels to plugins that share a name: by their files, or as written in Python."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...plugins.plugin import IN_PYTHON, P, Plugin

_Parts = tuple[str, ...]


def file_labeller(plugins: Iterable[Plugin]) -> Callable[[Iterable[P]], tuple[P, ...]]:
    """A function that labels a list of these plugins, each with as much of its path as tells it from its namesakes."""
    paths: dict[str, set[_Parts]] = defaultdict(set)
    for plugin in plugins:
        paths[plugin.name].add(_path(plugin))

    def labelled(plugin: P) -> P:
        if not plugin.file:
            return plugin
        path = _path(plugin)
        return replace(plugin, shown_file=_distinct_end(path, paths[plugin.name] - {path}))

    return lambda some: tuple(map(labelled, some))


def python_sources(plugins: Iterable[Plugin]) -> dict[str, str]:
    """What stands for the file of each plugin that was written in Python, by the plugin's `definition`.

    It is `python` for the first of a name, then `python#2`, and so on.
    """
    sources = {}
    counts: dict[str, int] = defaultdict(int)
    for plugin in plugins:
        if plugin.own and not plugin.file and plugin.definition not in sources:
            counts[plugin.name] += 1
            number = counts[plugin.name]
            sources[plugin.definition] = IN_PYTHON if number == 1 else f"{IN_PYTHON}#{number}"
    return sources


def with_distinct_labels(lists: Sequence[tuple[P, ...]]) -> tuple[tuple[P, ...], ...]:
    """The lists of a swept key, labelled by file. If some still read the same, what has no file is labelled too."""
    labelled = tuple(map(file_labeller(chain(*lists)), lists))
    if len({tuple(plugin.label for plugin in plugins) for plugins in labelled}) == len(labelled):
        return labelled
    sources = python_sources(chain(*lists))

    def by_source(plugin: P) -> P:
        if plugin.file:
            return plugin
        return replace(plugin, shown_file=sources.get(plugin.definition, ""))

    return tuple(tuple(map(by_source, plugins)) for plugins in labelled)


def _path(plugin: Plugin) -> _Parts:
    return Path(plugin.file).resolve().parts if plugin.file else ()


def _distinct_end(path: _Parts, others: set[_Parts]) -> str:
    """The shortest end of the path that none of the others has. It is empty if there are no others."""
    length = 0
    while others:
        length += 1
        others = {other for other in others if other[-length:] == path[-length:]}
    return "/".join(path[len(path) - length :])
