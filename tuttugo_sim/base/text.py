"""A user's text, made safe to print and to store."""

import re

# Control characters but tab and newline, whatever reorders or breaks the text around it, and halves of a character.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out what a terminal or a browser would obey, in the way that TOML and JSON read back."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """Printable text, with a space for each line break or tab."""
    return printable(re.sub(r"\r\n|[\t\n\r]", " ", text))
