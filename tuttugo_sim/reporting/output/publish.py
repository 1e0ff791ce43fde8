"""Writes a study's report into its folder, and an index over several folders."""

import base64
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ...base.progress import tell
from ...store.folder import Folder
from ...store.marker import FIGURES, INDEX, PAGE, README
from ...store.records import Study
from ..figures.style import as_png
from ..pages.page import Page
from ..presentation import Presentation
from .document import document
from .markup import render


class Entry(NamedTuple):
    """Of an index."""

    title: str
    page: Page
    folder: str  # as a link
    has_html: bool


def write_report(folder: Folder, study: Study, presentation: Presentation) -> Path:
    """Writes the report's pages and figures, and returns the page for a browser."""
    report, files, embedded = document(study, presentation), {}, {}
    for number, plot in enumerate(report.plots, 1):
        files[id(plot)] = name = f"{FIGURES}/{number:02}-{re.sub(r'[^A-Za-z0-9]+', '-', plot.name)}.png"
        folder.write_bytes(name, image := as_png(plot))
        embedded[id(plot)] = f"data:image/png;base64,{base64.b64encode(image).decode()}"
    for name, template, images in ((PAGE, "report.html", embedded), (README, "report.md", files)):
        if folder.is_taken(name):
            tell(f"Warning: {folder.path / name} is not ours, so that page of the report is not written.")
            continue
        with folder.writing(name) as file:
            file.write(render(template, report=report, image=lambda plot, images=images: images[id(plot)]))
    folder.drop_unwritten(f"{FIGURES}/")
    return folder.path / PAGE


def write_index(folder: Folder, studies: Iterable[tuple[Path, Study, Presentation]]) -> Path:
    """Writes an index with each study's verdict, and returns the page for a git host."""
    games: dict[str, list[Entry]] = {}
    for path, study, presentation in studies:
        entry = Entry(study.title, presentation.page(study), quote(os.fsencode(path.name)), (path / PAGE).is_file())
        games.setdefault(study.game.title, []).append(entry)
    folder.refuse_taken(README, INDEX)
    for name, template in ((README, "index.md"), (INDEX, "index.html")):
        with folder.writing(name) as file:
            file.write(render(template, games=games))
    return folder.path / README
