"""Says in a designer's words why their code cannot be compiled, and where."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from numba import types
from numba.core import ir
from numba.core.errors import TypingError
from numba.core.utils import BINOPS_TO_OPERATORS

from .thread_state import place_of

_MAY_USE = "Compiled code may use numbers, tuples, numpy, math and your own functions."
_MIXED = "the items of a list, tuple or dict must be of one kind, if any may be picked. Write 1.0 beside 0.5."
_COMPARISONS = ("lt", "le", "eq", "ne", "ge", "gt")
_SYMBOLS = {function.__name__.rstrip("_"): symbol for symbol, function in BINOPS_TO_OPERATORS.items()}
_TYPES_IN_WORDS = {
    r"unicode_type|Literal\[str\]": "text",
    r"none": "None",
    r"bool|Literal\[bool\]": "True or False",
    r"float": "a decimal number",
    r"u?int|Literal\[int\]|IntEnum": "a number",
    r"Optional": "a value that may be None",
    r"(readonly |unaligned )*array": "an array",
    r"(Uni)?Tuple": "a tuple",
    r"list by seat": "a list by seat",
    r"list of the game's": "a list of the game's (to use it in other ways, copy it with list())",
    r"(reflected |Literal)?[lL]ist": "a list",
    r"Dict|LiteralStrKey": "a dict",
    r"type\(|Function|BoundFunction": "a function (are its brackets missing?)",
    r"Module": "a module",
    r"range_state": "a range",
}


class CodeError(TypingError):  # type: ignore[misc]
    """A mistake that our own checks find while compiling. Marks let the reason be found among all that numba adds."""

    def __init__(self, reason: str, location: Any = None) -> None:
        place = place_of(location) if location else ""
        super().__init__(f"«{place}¦{reason}»")


def type_in_words(kind: object) -> str:
    """One of numba's types, in plain words. A named tuple goes by its name: "the view"."""
    text = str(kind).strip()
    for pattern, words in _TYPES_IN_WORDS.items():
        if re.match(pattern, text):
            return words
    return "the " + re.split(r"\W", text)[0].lower()


def _types_in_words(listed: str) -> list[str]:
    """The same for a list of types, whose own brackets may hold commas."""
    innermost = re.compile(r"\([^()]*\)|<[^<>]*>")
    while innermost.search(listed):
        listed = innermost.sub("\0", listed)
    return [type_in_words(part.replace("\0", "(")) for part in listed.split(",") if part.strip()]


def _no_such_call(function: str, argument_types: str) -> str:
    given, operator = _types_in_words(argument_types), function.rstrip("_")
    symbol = _SYMBOLS.get(operator) or _SYMBOLS.get(operator.removeprefix("i"))
    if operator in _COMPARISONS:
        hint = " Write numbers without quotes." if "text" in given else ""
        return f"{given[0]} is compared with {given[-1]}.{hint}"
    if symbol and len(given) == 2:
        return f"{symbol} cannot be used between {given[0]} and {given[1]}."
    if function == "exception_match":
        return "only `except:` and `except Exception:` can be used here."
    if function.endswith("getitem"):
        return _MIXED if given == ["a tuple", "a number"] else f"{given[0]} cannot be indexed by {given[1]}."
    if function.endswith("setitem"):
        return f"{given[0]} cannot be changed here. What is given or global is read-only: change a copy."
    return f"{function}() cannot be called with {' and '.join(given) or 'nothing'} in compiled code."


def _unusable_global(name: str, kind: str) -> str:
    if kind in ("dict", "set", "frozenset"):
        return f"'{name}' is a {kind}, which compiled code cannot read. Write a tuple or a numpy array."
    if kind == "tuple":
        return f"'{name}' holds something other than numbers, arrays and tuples, which compiled code cannot read."
    if kind == "Policy":
        return f"'{name}' is a built-in policy, which code cannot call. Write its rule out."
    if re.search("func|method|partial|wrapper", kind, re.IGNORECASE):
        return f"{name}() cannot be used here. {_MAY_USE}"
    what = "a class" if kind in ("type", "ABCMeta") else f"a {kind}"
    return f"'{name}' is {what}, which compiled code cannot use. Write plain constants and functions, or a NamedTuple."


def _unfit_call(problem: str, name: str) -> str:
    return f"the call of {name.removesuffix('_aside')}() does not fit its definition: {problem}."


def _mixed_returns(listed: str) -> str:
    return f"it returns {' in one place and '.join(_types_in_words(listed)[:2])} in another."


def _mixed_variable(one: str, other: str, name: str) -> str:
    subject = repr(name) if name else "a value"
    return f"{subject} is {type_in_words(one)} in one place and {type_in_words(other)} in another."


def _not_callable(kind: str) -> str:
    if "getiter" in kind:
        return "the loop needs a range, an array, or a tuple with items of one kind."
    return f"{type_in_words(kind).partition(' (')[0]} cannot be called like this."


# A pattern in numba's message, and the reason: a template for the pattern's groups, or a function of them.
_REASONS: dict[str, str | Callable[..., str]] = {
    r"Unknown attribute '(\w+)' of type (?!Module)(.*)": lambda name, kind: f"{type_in_words(kind)} has no '{name}'.",
    r"NameError: name '(\w+)'": "'{}' is not defined. Check its spelling, or define or import it.",
    r"Variable '(\w+)' is not defined": "'{}' is not defined. Give it a first value.",
    r"Untyped global name '(\w+)':.*?<class '(?:[\w.<>]*\.)?(\w+)'>": _unusable_global,
    r"Untyped global name '(\w+)'": "'{}' holds something that cannot be used here. " + _MAY_USE,
    r"Cannot (?:type|determine Numba type of) <class '(?:\S*\.)?(\w+)'>": "it reads a {}. " + _MAY_USE,
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": (
        "{1}.{0} does not exist, or cannot be used here. " + _MAY_USE
    ),
    r"module '([\w.]+)' has no attribute '(\w+)'": "{}.{} does not exist.",
    r"reflected (\w+)\(.*variable '(\w+)' in globals": lambda kind, name: _unusable_global(name, kind),
    r"on a literal (?:list|dict)": _MIXED,
    r"No definition for lowering .*\.(\w+) = ": "'{}' cannot be changed. Use a variable of your own.",
    r"Generator\w*Type": "a numpy Generator cannot be used here. Use np.random.random() and its like.",
    r"(?s)((?:missing a required|too many positional|got an unexpected keyword|multiple values for) arg[\w :']*)"
    r".*?callee type: [^\n]*?function (?:\S+\.)?([\w<>]*\w)": _unfit_call,
    r"Can't unify return type from the following types: (.*)": _mixed_returns,
    r"Cannot unify (.+?) and (.+?) for '(\w*)": _mixed_variable,
    r"Cannot infer the type of variable '|imprecise type": (
        "nothing shows what an empty list or dict will hold. Give it a first item, or use a numpy array."
    ),
    r"runaway recursion": "a recursive function needs a case that returns without calling itself.",
    r"IMPORT_NAME": "a function cannot import. Move the import to the top of the file.",
    r"(?:STORE|DELETE)_GLOBAL": "a function cannot change a global, since games are played in any order.",
    r"(?i)use of yield in a closure": "a generator cannot be used here. Put [square brackets] round it.",
    r"found for signature:\s*>>> (?:<[^>]*?\b)?(\w+)(?:'?>)?\((.*)\)": _no_such_call,
    r"Invalid use of (.+?) with param": _not_callable,
}


def _reason(message: str) -> str:
    for pattern, reason in _REASONS.items():
        found = re.search(pattern, message)
        if found:
            return reason.format(*found.groups()) if isinstance(reason, str) else reason(*found.groups())
    for line in message.splitlines():
        if line.strip() and not line.startswith("Failed in"):
            return f"{line.partition('Raised from')[0].strip()[:250].rstrip('.')}. {_MAY_USE}"
    return f"numba gives no reason. {_MAY_USE}"


def _place(message: str, files: Sequence[str], first_uses: Mapping[str, str]) -> str:
    # numba gives no line for a name that it cannot find.
    name = re.search(r"(?:NameError: name|has no attribute|No definition for lowering .*\.) ?'?(\w+)", message)
    if name and name[1] in first_uses:
        return first_uses[name[1]]
    spellings = {Path(file).resolve(): file for file in files}
    for found in re.finditer(r'File "(.+?)", line (\d+)|(?:call at|Raised from) (\S.*?) \((\d+)\)', message):
        path = Path(found[1] or found[3]).resolve()
        if path in spellings:
            return f"{spellings[path]}, line {found[2] or found[4]}"
    return ""


def why_not_compiled(error: Exception, files: Sequence[str], first_uses: Mapping[str, str]) -> tuple[str, str]:
    """The place, which may be empty, and the reason. `first_uses` has the place of each name in the `files`."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))  # without colours
    ours = re.search("«(.*?)¦(.*?)»", message, re.DOTALL)
    if ours:
        return ours[1] or _place(message, files, first_uses), " ".join(ours[2].split())
    return _place(message, files, first_uses), _reason(message)


def first_unfit_return(function: Any, fits: Callable[[Any], bool]) -> tuple[Any, str]:
    """The location at which a compiled function first returns a type that does not fit, and that type in words."""
    typed = list(function.overloads.values())[-1].type_annotation
    for _, block in sorted(typed.blocks.items()):
        last = block.terminator
        if isinstance(last, ir.Return):
            cast = block.find_variable_assignment(last.value.name).value
            kind = types.unliteral(typed.typemap[getattr(cast, "value", last.value).name])
            if not fits(kind):
                return last.loc, type_in_words(kind)
    return ir.Loc(function.__code__.co_filename, function.__code__.co_firstlineno), "something else"
