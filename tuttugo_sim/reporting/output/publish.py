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


def data_address(image: bytes) -> str:
    """A PNG as the address that holds it."""
    return f"data:image/png;base64,{base64.b64encode(image).decode()}"


def report_files(study: Study, page: Page) -> dict[str, bytes]:
    """The report's pictures and pages, by their names in a result folder. The page for a browser needs no other."""
    first, closed = page.picture(), sections(study, page)
    for section in closed:
        section.pictures = [each for each in section.pictures if not (first and each.panels == first.panels)]

    files = {}
    linked = {}
    embedded = {}
    for number, picture in enumerate(filter(None, [first, *(each for part in closed for each in part.pictures)]), 1):
        linked[picture] = f"{FIGURES}/{number:02}-{re.sub(r'[^A-Za-z0-9]+', '-', picture.name)}.png"
        files[linked[picture]] = as_png(picture)
        embedded[picture] = data_address(files[linked[picture]])

    parts = {"study": study, "page": page, "picture": first, "summary": filled_summary(study), "sections": closed}
    for name, template, images in ((PAGE, "report.html", embedded), (README, "report.md", linked)):
        files[name] = render(template, images=images, **parts).encode()
    return files


def write_report(folder: Folder, study: Study, page: Page) -> Path:
    """Writes the report into its folder, and returns the page for a browser."""
    for name, content in report_files(study, page).items():
        if name in (PAGE, README) and folder.is_taken(name):
            warn(f"{folder.path / name} is not ours, so that page of the report is not written.")
        else:
            folder.write_bytes(name, content)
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
