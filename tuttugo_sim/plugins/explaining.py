"""Says in a designer's words why numba cannot compile their code, and where."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numba import types
from numba.core import ir
from numba.core.errors import TypingError

from ..base import names
from .snapshots import Code

_MAY_USE = "Compiled code may use numbers, tuples, numpy, math and your own functions."
_MIXED = "the items of a list, tuple or dict must be of one kind, if any may be picked. Write 1.0 beside 0.5."
_COMPARISONS = "lt le eq ne ge gt"
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"}
_OPERATORS |= {"and": "&", "or": "|"}
_KINDS = {
    r"unicode_type|Literal\[str\]": "text",
    r"none": "None",
    r"bool|Literal\[bool\]": "True or False",
    r"float": "a decimal number",
    r"u?int|Literal\[int\]|IntEnum": "a number",
    r"Optional": "a value that may be None",
    r"(readonly |unaligned )*array": "an array",
    r"(Uni)?Tuple": "a tuple",
    r"(reflected |Literal)?[lL]ist": "a list",
    r"Dict|LiteralStrKey": "a dict",
    r"type\(|Function|BoundFunction": "a function (are its brackets missing?)",
    r"Module": "a module",
    r"range_state": "a range",
}


class Slip(TypingError):  # type: ignore[misc]
    """Raised while compiling, with the whole explanation. The marks let it be found among all that numba adds."""

    def __init__(self, reason: str, loc: Any = None, place: str = "") -> None:
        super().__init__(f"«{reason}»", loc)
        self.place = place


def in_words(kind: object) -> str:
    """One of numba's types. A named tuple goes by its name: "the view"."""
    text = str(kind).strip()
    found = (words for pattern, words in _KINDS.items() if re.match(pattern, text))
    return next(found, f"the {re.split(r'[^A-Za-z0-9_]', text)[0].lower()}")


def _each_in_words(listed: str) -> list[str]:
    while (shorter := re.sub(r"\([^()]*\)|<[^<>]*>", "\0", listed)) != listed:
        listed = shorter
    return [in_words(part.replace("\0", "(")) for part in listed.split(",") if part.strip()]


def _no_such_call(function: str, listed: str) -> str:
    given, operator = _each_in_words(listed), function.rstrip("_")
    if operator in _COMPARISONS.split():
        hint = " Write numbers without quotes." if "text" in given else ""
        return f"{given[0]} is compared with {given[-1]}.{hint}"
    if symbol := _OPERATORS.get(operator) or _OPERATORS.get(operator.removeprefix("i")):
        return f"{symbol} cannot be used between {given[0]} and {given[-1]}."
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
    if re.search("func|method|partial|wrapper", kind, re.I):
        return f"{name}() cannot be used here. {_MAY_USE}"
    what = "a class" if kind in ("type", "ABCMeta") else f"a {kind}"
    return f"'{name}' is {what}, which compiled code cannot use. Write plain constants and functions, or a NamedTuple."


_SLIPS: dict[str, Callable[..., str]] = {
    r"NameError: name '(\w+)'": lambda name: f"'{name}' is not defined. Check its spelling, or define or import it.",
    r"Variable '(\w+)' is not defined": lambda name: f"'{name}' is not defined. Give it a first value.",
    r"Untyped global name '(\w+)':.*?<class '(?:[\w.<>]*\.)?(\w+)'>": _unusable_global,
    r"Untyped global name '(\w+)'": lambda name: f"'{name}' holds something that cannot be used here. {_MAY_USE}",
    r"Cannot (?:type|determine Numba type of) <class '(?:\S*\.)?(\w+)'>": lambda kind: f"it reads a {kind}. {_MAY_USE}",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": lambda name, module: (
        f"{module}.{name} does not exist, or cannot be used here. {_MAY_USE}"
    ),
    r"module '([\w.]+)' has no attribute '(\w+)'": lambda module, name: f"{module}.{name} does not exist.",
    r"reflected (\w+)\(.*variable '(\w+)' in globals": lambda kind, name: _unusable_global(name, kind),
    r"on a literal (?:list|dict)": lambda: _MIXED,
    r"No definition for lowering .*\.(\w+) = ": lambda name: f"'{name}' cannot be changed. Use a variable of your own.",
    r"Generator\w*Type": lambda: "a numpy Generator cannot be used here. Use np.random.random() and its like.",
    r"(?s)((?:missing a required|too many positional|got an unexpected keyword|multiple values for) arg[\w :']*)"
    r".*?callee type: [^\n]*?function (?:\S+\.)?([\w<>]*\w)": lambda problem, name: (
        f"the call of {name.removesuffix('_aside')}() does not fit its definition: {problem}."
    ),
    r"Can't unify return type from the following types: (.*)": lambda listed: (
        f"it returns {' in one place and '.join(_each_in_words(listed)[:2])} in another."
    ),
    r"Cannot unify (.+?) and (.+?) for '(\w*)": lambda one, other, name: (
        f"{f'{name!r}' if name else 'a value'} is {in_words(one)} in one place and {in_words(other)} in another."
    ),
    r"Cannot infer the type of variable '(\w+)|imprecise type": lambda name: (
        "nothing shows what an empty list or dict will hold. Give it a first item, or use a numpy array."
    ),
    r"a number is compared with text": lambda: "a number is compared with text. Cards and colours are constants.",
    r"runaway recursion": lambda: "a recursive function needs a case that returns without calling itself.",
    r"IMPORT_NAME": lambda: "a function cannot import. Move the import to the top of the file.",
    r"(?:STORE|DELETE)_GLOBAL": lambda: "a function cannot change a global, since games are played in any order.",
    r"(?i)use of yield in a closure": lambda: "a generator cannot be used here. Put [square brackets] round it.",
}


def _reason(text: str, fields: Iterable[str]) -> str:
    if explained := re.search("«(.*?)»", text, re.S):
        return " ".join(explained[1].split())
    if unknown := re.search(r"Unknown attribute '(\w+)' of type (?!Module)(.*)", text):
        owner = in_words(unknown[2])
        hint = names.suggestion(unknown[1], [*fields]) if owner.startswith("the ") else ""
        return f"{owner} has no '{unknown[1]}'. {hint}"
    for pattern, say in _SLIPS.items():
        if found := re.search(pattern, text):
            return say(*found.groups())
    if call := re.search(r"found for signature:\s*>>> (?:<[^>]*?(\w+)'?>|(\w+))\((.*)\)", text):
        return _no_such_call(call[1] or call[2], call[3])
    if called := re.search(r"Invalid use of (.+?) with param", text):
        if "getiter" in called[1]:
            return "the loop needs a range, an array, or a tuple with items of one kind."
        return f"{in_words(called[1]).partition(' (')[0]} cannot be called like this."
    lines = [
        line.partition("Raised from")[0].strip()
        for line in text.splitlines()
        if line.strip() and not line.startswith("Failed in")
    ]
    return f"{lines[0][:250].rstrip('.') if lines else 'numba gives no reason'}. {_MAY_USE}"


def explain(error: Exception, code: Code, subject: str, fields: Iterable[str]) -> str:
    """`fields` are those of the function's first argument."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = getattr(error, "place", "") or _place(text, code)
    return f"{place}: {subject} cannot be compiled: {_reason(text, fields).strip()}"


def _place(text: str, code: Code) -> str:
    # numba gives no line for a name that it cannot find.
    name = re.search(r"(?:NameError: name|has no attribute|No definition for lowering .*\.) ?'?(\w+)", text)
    if name and name[1] in code.first_uses:
        return code.first_uses[name[1]]
    files = {Path(file).resolve(): file for file, _, _ in code.places}
    for found in re.finditer(r'File "(.+?)", line (\d+)|(?:call at|Raised from) (\S.*?) \((\d+)\)', text):
        if file := files.get(Path(found[1] or found[3]).resolve()):
            return f"{file}, line {found[2] or found[4]}"
    return "{}, line {}".format(*code.places[0])


def where_it_returns(function: Any, fits: Callable[[Any], bool]) -> str:
    """The first place where a compiled function returns a type that does not fit, and what it returns there."""
    typed = list(function.overloads.values())[-1].type_annotation
    for _, block in sorted(typed.blocks.items()):
        if isinstance(last := block.terminator, ir.Return):
            cast = block.find_variable_assignment(last.value.name).value
            kind = types.unliteral(typed.typemap[getattr(cast, "value", last.value).name])
            if not fits(kind):
                return f"{last.loc.filename}, line {last.loc.line}: it returns {in_words(kind)}"
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}: it returns something else"
