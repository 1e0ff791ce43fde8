"""Writes a study's report into its folder, and an index over several folders."""

import base64
import os
import re
from pathlib import Path
from urllib.parse import quote

from ..base.progress import tell
from ..store.folder import Folder
from ..store.marker import FIGURES, PAGE, README, read_marker
from ..store.records import Study
from .document import document
from .figures.style import as_png
from .markup import render

_LONGEST_ANSWER = 330


def write_report(folder: Folder, study: Study) -> Path:
    report, files, embedded = document(study), {}, {}
    plots = [plot for section in report.sections for plot in section.plots]
    for number, plot in enumerate(plots, 1):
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
    opening = report.sections[0].points[:2]
    folder.note(title=report.title, answer=" ".join(opening) if len("".join(opening)) < _LONGEST_ANSWER else opening[0])
    return folder.path / PAGE


def results_in(path: Path) -> dict[str, dict[str, str]]:
    """The markers of the reported results directly under `path`, by the link to each."""
    markers = {each.name: read_marker(each) for each in sorted(path.iterdir())} if path.is_dir() else {}
    return {
        f"{quote(os.fsencode(name))}/{README}": marker
        for name, marker in markers.items()
        if {"title", "answer"} <= set(marker)
    }


def write_index(folder: Folder) -> Path:
    with folder.writing(README) as file:
        file.write(render("index.md", results=results_in(folder.path)))
    return folder.path / README
