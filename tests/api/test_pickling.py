"""Results and errors can go to another process."""

import copy
import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor

import pytest

import tuttugo_sim as ts
from tuttugo_sim.games import tuttugo

pytestmark = pytest.mark.usefixtures("no_drawing")


def all_of(result):
    run = getattr(result, "runs", [result])[-1]
    text = repr(result).partition("\n\nThe report is")[0]  # said only while it is there
    return result.to_json(), text, run.to_json(), run.games and run.outcomes().to_json()


@pytest.mark.slow
def test_results_pickle_and_copy_whole(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")

    @tuttugo.policy
    def own(view):
        return view.free[-1]

    small = {"games": 50, "rules": {"players": 3}}
    target = {"targets": {"length": {"max": 99}}}
    results = [
        ts.run("tuttugo", policies=[own], **small),
        ts.run("fill-or-bust", policies=["by_dice(redraw_below=500)"], **small),
        ts.solve("tuttugo", rules={"players": 3}),
        ts.sweep("tuttugo", sweep={"stake": [1, 2]}, **small, **target, out="out"),
        ts.load("out"),
        ts.tune("tuttugo", **small, **target).runs[0],
        ts.audit("tuttugo", **small),
        ts.tournament("tuttugo", policies=[own, "random"], **small),
        ts.compare({"stake": 1}, {"stake": 2}, games=50),
    ]
    expected = list(map(all_of, results))
    copies = copy.deepcopy(results)
    shutil.rmtree("out")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for seen, wanted in zip(pool.map(all_of, copies), expected, strict=True):
            assert seen == wanted


def test_errors_pickle():
    error = ts.PolicyError("failed", "policies")
    error.story = "so far"
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), str(back), back.key, back.story) == (ts.PolicyError, "failed", "policies", "so far")
