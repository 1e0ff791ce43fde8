"""The foot of a first page: what was played, and the terms that the page uses."""

from ...base.rules import PRESET
from ...measure.wording import counted
from ...store.records import Study
from ..pages.page import Page
from ..phrases.keys import PLAYERS, value_phrase


def footer(study: Study, page: Page) -> str:
    main, printed = study.main, study.game.rules().flat()
    shared = [key for key in (PLAYERS, PRESET) if all(run.rules.get(key) == main.rules.get(key) for run in study.runs)]
    scene = study.game.title + (f" for {value_phrase(study, PLAYERS, main.players)}" if PLAYERS in shared else "")
    if PRESET in shared and main.rules.get(PRESET) not in (None, printed.get(PRESET)):
        scene += f" with {value_phrase(study, PRESET, main.rules[PRESET])}"
    games = counted(sum(run.games or 0 for run in study.runs), "simulated game")
    basis = f"from {games}. Luck could have moved a figure's last digit." if main.games else "solved exactly."
    said = " ".join([page.answer, page.against, page.price, page.caveat, *page.exhibit.header]).lower()
    said += " ".join(row[0] for row in page.exhibit.rows).lower()
    return " ".join([f"{scene}, {basis}", *(text for term, text in study.game.words.terms.items() if term in said)])
