"""Writes a study's report into its folder, and an index over several folders."""

import base64
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from ...base.progress import warn
from ...store.folder import Folder
from ...store.marker import FIGURES, INDEX, PAGE, README
from ...store.records import Study
from ..figures.drawing import as_png
from ..presentation import Presentation
from .document import document
from .markup import render


def write_report(folder: Folder, study: Study, presentation: Presentation) -> Path:
    """Writes the report's pages and figures, and returns the page for a browser."""
    report = document(study, presentation)
    files = {}
    embedded = {}
    for number, plot in enumerate(report.plots, 1):
        image = as_png(plot)
        files[plot] = f"{FIGURES}/{number:02}-{re.sub(r'[^A-Za-z0-9]+', '-', plot.name)}.png"
        folder.write_bytes(files[plot], image)
        embedded[plot] = f"data:image/png;base64,{base64.b64encode(image).decode()}"
    for name, template, images in ((PAGE, "report.html", embedded), (README, "report.md", files)):
        if folder.is_taken(name):
            warn(f"{folder.path / name} is not ours, so that page of the report is not written.")
            continue
        with folder.writing(name) as file:
            file.write(render(template, report=report, images=images))
    folder.drop_unwritten(f"{FIGURES}/")
    return folder.path / PAGE


def write_index(folder: Folder, studies: Iterable[tuple[Path, Study, Presentation]]) -> Path:
    """Writes an index with each study's verdict, and returns the page for a git host."""
    games = defaultdict(list)
    for path, study, presentation in studies:
        link = quote(os.fsencode(path.name))
        games[study.game.title].append((study.title, presentation.page(study), link, (path / PAGE).is_file()))
    folder.refuse_taken(README, INDEX)
    for name, template in ((README, "index.md"), (INDEX, "index.html")):
        with folder.writing(name) as file:
            file.write(render(template, games=games))
    return folder.path / README
