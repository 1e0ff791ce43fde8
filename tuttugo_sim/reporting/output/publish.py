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
from ...store.study import Study
from ..pages.page import Page
from ..sections import sections
from .drawing import as_png
from .markup import render
from .summary import filled_summary


def write_report(folder: Folder, study: Study, page: Page) -> Path:
    """Writes the report's pages and pictures, and returns the page for a browser."""
    first, closed = page.picture(), sections(study, page)
    for section in closed:
        section.pictures = [each for each in section.pictures if not (first and each.panels == first.panels)]

    files = {}
    embedded = {}
    for number, picture in enumerate(filter(None, [first, *(each for part in closed for each in part.pictures)]), 1):
        image = as_png(picture)
        files[picture] = f"{FIGURES}/{number:02}-{re.sub(r'[^A-Za-z0-9]+', '-', picture.name)}.png"
        folder.write_bytes(files[picture], image)
        embedded[picture] = f"data:image/png;base64,{base64.b64encode(image).decode()}"

    parts = {"study": study, "page": page, "picture": first, "summary": filled_summary(study), "sections": closed}
    for name, template, images in ((PAGE, "report.html", embedded), (README, "report.md", files)):
        if folder.is_taken(name):
            warn(f"{folder.path / name} is not ours, so that page of the report is not written.")
            continue
        with folder.writing(name) as file:
            file.write(render(template, images=images, **parts))
    folder.drop_unwritten(f"{FIGURES}/")
    return folder.path / PAGE


def write_index(folder: Folder, studies: Iterable[tuple[Path, Study, Page, bool]]) -> Path:
    """Writes an index with each study's verdict, and returns the page for a git host. Those marked true head it."""
    editions = []
    games = defaultdict(list)
    for path, study, page, is_edition in studies:
        entry = study.title, page, quote(os.fsencode(path.name)), (path / PAGE).is_file()
        if is_edition:
            editions.append(entry)
        else:
            games[study.game.title].append(entry)

    folder.refuse_taken(README, INDEX)
    for name, template in ((README, "index.md"), (INDEX, "index.html")):
        with folder.writing(name) as file:
            file.write(render(template, editions=editions, games=games))
    return folder.path / README
