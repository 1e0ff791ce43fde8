"""Turns a request into a draft, and answers with the page or with the parts of it that change.

A GET only reads. The page posts its whole form to /change, with the button that was pressed as `do`.
"""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..api.lookups import load
from ..base.errors import InputError
from ..base.rules import PRESET
from ..play.replay import TYPICAL
from ..reporting.output.publish import report_files
from ..reporting.words import TEMPLATES
from ..store.marker import INDEX, PAGE
from . import project, tasks
from .draft import (
    FIND,
    HOUSE_RULE,
    PARAMETER,
    POLICY,
    RULE,
    SAVED,
    SEARCH,
    TAB,
    TABS,
    TIME,
    TRY,
    WATCH,
    WATCHING,
    Draft,
    draft_of,
)
from .form import Form, id_of
from .guards import POLICY_HEADER
from .jobs import Job, Jobs, Task
from .pages import render
from .search import ROWS, Search

_OUT_OF_DATE = "what is shown below was for other rules, or another search."
_REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

Sheet = tuple[str, bytes]  # its name and its content


def routes_for(jobs: Jobs) -> Starlette:
    """The application, without its guards."""
    routes = [
        Route("/", partial(_page, jobs)),
        Route("/change", partial(_posted, jobs), methods=["POST"]),
        Route("/jobs/{name}", partial(_progress, jobs)),
        Route("/jobs/{name}/stop", partial(_stop, jobs), methods=["POST"]),
        Route(f"/results/{INDEX}", lambda request: RedirectResponse(f"/?{TAB}={SAVED}")),
        Route(f"/results/{{name}}/{PAGE}", _report),
        Route("/report.css", lambda request: FileResponse(TEMPLATES / "page.css")),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    return Starlette(routes=routes, exception_handlers={InputError: _refusal})


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)


def _tab_of(draft: Draft) -> str:
    tab = draft.texts.get(TAB)
    return tab if tab in TABS else TRY


def _page(jobs: Jobs, request: Request) -> Response:
    draft = Draft.from_address(request.query_params)
    tab = _tab_of(draft)
    values = {"draft": draft, "tab": tab, "folder": Path.cwd().name, "games": project.games_in(draft.code)}
    try:
        form = Form(draft)
    except InputError as error:  # the game's own file has a mistake
        return HTMLResponse(render("broken.html", error=error, **values))
    saved = []
    for each in project.saved_results() if tab == SAVED else ():
        saved.append((each, each.study and draft_of(project.RESULTS / each.name, each.study)))
    job = jobs.latest.get(tab) if tab == SAVED else _last_answer(jobs, draft)
    problems = project.house_rules_in(draft.code, draft.game).problems
    more = {"form": form, "search": Search(draft), "rows": ROWS, "job": job, "saved": saved, "problems": problems}
    return HTMLResponse(render("workbench.html", **values, **more))


def _last_answer(jobs: Jobs, draft: Draft) -> Job | None:
    """The last search, or the last fit. If the draft has changed since, it is stopped and marked as out of date."""
    tab = _tab_of(draft)
    job = jobs.latest.get(tab) if tab in (FIND, TIME) else None
    if not job or job.basis == draft.basis:
        return job
    job.stop()
    return (
        Job(None, answer=job.answer, has_ended=True, warnings=[_OUT_OF_DATE])
        if job.answer
        else Job(None, has_ended=True)
    )


async def _posted(jobs: Jobs, request: Request) -> Response:
    async with request.form(max_files=1, max_fields=5000) as form:
        sent = {name: value for name, value in form.multi_items() if isinstance(value, str)}
        upload = form.get("sheet")
        sheet = (upload.filename or "", await upload.read()) if isinstance(upload, UploadFile) else ("", b"")
    return await run_in_threadpool(_change, jobs, sent, sheet, request.headers)


def _change(jobs: Jobs, sent: Mapping[str, str], sheet: Sheet, headers: Mapping[str, str]) -> Response:
    draft = Draft.from_form(sent)
    action, _, subject = sent.get("do", "").partition(" ")
    has_other_fields = sent.get("shown_layout", draft.layout) != draft.layout
    if has_other_fields or action in ("show", "add", "remove", "reset", "take"):
        new = _rearranged(draft, action, subject, sent)
        added = [f"#{id_of(name)}" for name in new.texts if name not in draft.texts]
        return _go_to(new, added[0] if added and action == "add" else "")

    tab, form = _tab_of(draft), Form(draft)
    task = _task_for(draft, action or tab, sent, sheet)
    job = None if task else _last_answer(jobs, draft)
    if task and form.problem:
        jobs.give_way(tab)
        job = Job(None, error=form.problem, has_ended=True)
    elif task and action == "save":
        jobs.give_way(TRY)
        jobs.start(SAVED, Job((draft, sent.get("title")), must_finish=True), task)
        return _go_to(draft.changed({TAB: SAVED}))
    elif task:
        if action:  # it gets both cores
            jobs.give_way(TRY)
        job = jobs.start(tab, Job((draft, sheet, sent.get("before"), sent.get("after")), draft.basis), task)
    fields = [*form.fields, *(Search(draft).numbers.values() if tab == FIND else ())]
    return HTMLResponse(
        render("changed.html", fields=fields, job=job, has_answer=bool(task)), headers=_new_address(draft, headers)
    )


def _new_address(draft: Draft, headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that put a draft into the page's address. Each change is a step that the back button undoes."""
    query = urlsplit(headers.get("HX-Current-URL", "")).query
    is_change = Draft.from_address(dict(parse_qsl(query, keep_blank_values=True))).texts != draft.texts
    is_new_page = headers.get("HX-Trigger") == "loaded"
    return {"HX-Push-Url" if is_change and not is_new_page else "HX-Replace-Url": draft.address}


def _go_to(draft: Draft, anchor: str = "") -> Response:
    return Response(headers={"HX-Redirect": draft.address + anchor})


def _rearranged(draft: Draft, action: str, subject: str, sent: Mapping[str, str]) -> Draft:
    """The draft after a button that changes which fields there are."""
    match action:
        case "show":
            return draft.changed({TAB: "" if subject == TRY else subject})
        case "take":
            taken = dict(parse_qsl(subject, keep_blank_values=True))
            return Draft.from_address({**draft.texts, **taken}).changed({TAB: ""})
        case "reset":
            preset = draft.texts.get(RULE + PRESET, "")
            return draft.without(RULE, HOUSE_RULE, PARAMETER, SEARCH, f"{POLICY}.").changed({RULE + PRESET: preset})
        case "remove":
            return draft.without(subject) if subject.startswith(RULE) else draft
        case "add" if subject in draft.game.rules.families:
            family = draft.game.rules.families[subject]
            _, dot, first_property = next(iter(family.described())).partition(".")
            name = sent.get(f"new_{subject}", "").replace(".", " ")
            key = RULE + draft.game.rules.find(f"{subject}.{name or ' '}{dot}{first_property}")[0]
            return draft.changed({key: draft.texts.get(key, str(family.first_value))})
    return draft


def _task_for(draft: Draft, action: str, sent: Mapping[str, str], sheet: Sheet) -> Task | None:
    """That of a button, or of a tab that follows every change."""
    by_action: dict[str, Task] = {
        TRY: partial(tasks.try_change, draft),
        WATCHING: partial(tasks.watch, draft, draft.texts.get(WATCH, TYPICAL)),
        "search": partial(tasks.find_setting, draft),
        "fit": partial(tasks.fit_pace, draft, *sheet),
        "save": partial(tasks.save, draft, sent.get("title", ""), _tab_of(draft) == FIND),
        "compare": partial(tasks.compare, sent.get("before", ""), sent.get("after", "")),
    }
    return by_action.get(action)


def _job_of(jobs: Jobs, request: Request) -> Job:
    return jobs.by_name.get(request.path_params["name"]) or Job(None, is_stopped=True)


def _progress(jobs: Jobs, request: Request) -> Response:
    job = _job_of(jobs, request)
    if job.must_finish and job.has_ended:  # the list of saved results has changed
        return Response(headers={"HX-Refresh": "true"})
    return HTMLResponse(render("progress.html", job=job, seen=request.query_params.get("seen")))


def _stop(jobs: Jobs, request: Request) -> Response:
    _job_of(jobs, request).stop()
    return Response(status_code=204)


def _report(request: Request) -> Response:
    """It is made afresh from the stored figures, so that no file of the folder's is ever sent as a page."""
    name = request.path_params["name"]
    folder = project.result_folders().get(name)
    if not folder:
        raise HTTPException(404, "There is no such result in this folder.")
    result = load(folder)
    headers = {POLICY_HEADER: _REPORT_POLICY}
    if "download" in request.query_params:
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(name)}.html"
    return HTMLResponse(report_files(result._study, result._page)[PAGE], headers=headers)
