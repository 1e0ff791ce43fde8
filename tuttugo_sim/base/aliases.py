"""Names for the plain dicts and functions that pass between the layers, so that a signature says which it takes."""

from collections.abc import Callable, Mapping
from typing import Any

Typed = Mapping[str, Any]  # keys and values as a user typed them, not yet checked
Keys = dict[str, Any]  # keys under their proper names, such as those of some rules
Setting = dict[str, Any]  # the values of the swept keys, as results show them
Parameters = dict[str, Any]  # of a policy, a house rule or an own metric
Json = dict[str, Any]  # plain data, as JSON or TOML holds it
Fields = dict[str, Any]  # values for the fields of a record that a kernel reads
Namespace = dict[str, Any]  # Python's variables, by name

Function = Callable[..., Any]
