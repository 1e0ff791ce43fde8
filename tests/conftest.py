import os
import signal
from pathlib import Path
from unittest.mock import patch

import hypothesis
import pytest

HERE = Path(__file__).parent
# Tests share one cache of their own, so they neither wait for each other's kernels nor touch the user's.
os.environ.setdefault("TUTTUGO_SIM_CACHE", str(HERE.parent / ".test_cache"))
os.environ["MPLBACKEND"] = "agg"
# A job in the background ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

hypothesis.settings.register_profile(
    "suite",
    deadline=None,
    database=None,
    derandomize=True,
    max_examples=60,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.register_profile(
    "fuzz", hypothesis.settings.get_profile("suite"), derandomize=False, max_examples=20_000
)
hypothesis.settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "suite"))


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _brief_scorecards():
    """A stored scorecard has players learn for a minute or so. Only the tests that ask for it wait for that."""
    from tuttugo_sim.analysis.scorecard.further import complete_scorecard

    def as_if_not_stored(study, experiment, dispatcher, is_stored):
        complete_scorecard(study, experiment, dispatcher, is_stored=False)

    with patch("tuttugo_sim.api.answering.complete_scorecard", as_if_not_stored):
        yield


@pytest.fixture
def full_scorecards(monkeypatch):
    from tuttugo_sim.analysis.scorecard.further import complete_scorecard

    monkeypatch.setattr("tuttugo_sim.api.answering.complete_scorecard", complete_scorecard)


@pytest.fixture
def no_examples(monkeypatch):
    """For tests that need no example games or exact figures in a result, which take most of a small one's time."""
    monkeypatch.setattr("tuttugo_sim.api.answering._add_examples_and_exact_figures", lambda study: None)


@pytest.fixture
def no_reports(monkeypatch, no_examples):
    """For tests of storing, which would spend most of their time drawing."""
    monkeypatch.setattr("tuttugo_sim.reporting.output.publish.write_report", lambda folder, *_: folder.path)


@pytest.fixture
def no_drawing(monkeypatch):
    """For tests that need a report's files, but not what its figures show."""
    monkeypatch.setattr("tuttugo_sim.reporting.output.publish.as_png", lambda picture: picture.title.encode())
