"""Reading the user's text files, and writing ours."""

from pathlib import Path

import pytest

from tuttugo_sim.base.errors import InputError
from tuttugo_sim.base.files import read_text, replacing, write_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WESTERN = ["", "5", "# é\n", "minutes,n\n5,é\n", 'title = "“x” – €5 …"\n', "# ½ ½\nplayers = 3\n", "#" * 50]
OTHER = ['title = "✓ ×"\n', 'title = "日本語 🎲"\n', 'a = "\u202e"\n', "# coding: cp1252\nname = 'Łódź'\n"]


@pytest.mark.parametrize(("texts", "encodings"), [(WESTERN, [*UNICODE, "cp1252"]), (OTHER, UNICODE)])
def test_short_files_are_read_in_every_encoding(texts, encodings):
    for text in texts:
        for encoding in encodings:
            Path("a").write_bytes(text.replace("\n", "\r\n").encode(encoding))
            assert read_text(Path("a")) == text, encoding


def test_what_is_no_text_is_refused():
    Path("a").write_bytes(bytes(range(255)))
    with pytest.raises(InputError, match="not a text file"):
        read_text(Path("a"))


def test_a_write_that_fails_leaves_the_old_file():
    write_text(Path("folder/a"), "old")
    with pytest.raises(KeyboardInterrupt), replacing(Path("folder/a")) as partial:
        partial.write_text("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in Path("folder").iterdir()] == ["old"]
