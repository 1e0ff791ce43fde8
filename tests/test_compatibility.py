"""The two promises. A later release may add to what is pinned here, and may never change or drop it."""

import inspect
import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, rows_of, simulation

import tuttugo_sim as ts
from tuttugo_sim.cli.commands import app
from tuttugo_sim.games import fill_or_bust, tuttugo

FIXTURES = ROOT / "tests" / "fixtures"
STORED = sorted(path for path in FIXTURES.glob("format-*/*") if path.is_dir())


def fields(data):
    """The keys of some JSON, with one item standing for a list."""
    if isinstance(data, dict):
        return {key: fields(each) for key, each in data.items()}
    return {"[]": fields(data[0])} if isinstance(data, list) and data else {}


def parameters(function):
    listed = enumerate(inspect.signature(function).parameters.values())
    return {p.name: [p.kind.name, n if p.kind <= p.POSITIONAL_OR_KEYWORD else None, str(p.default)] for n, p in listed}


def members(result):
    names = (name for name in dir(result) if not name.startswith("_"))
    return {
        name: parameters(found) if inspect.isfunction(found := getattr(type(result), name, None)) else {}
        for name in names
    }


def table_of(module):
    return {name: getattr(module.Table, name) for name in ("__init__", *module.Table._members())}


def surface():
    small = {"games": 100, "rules": {"players": 3}}
    run, swept = ts.run("tuttugo", **small), ts.sweep("tuttugo", sweep={"stake": [1, 2]}, **small)
    printed = {
        "run": run,
        "sweep": swept,
        "solve": ts.solve("fill-or-bust"),
        "tune": ts.tune("tuttugo", targets={"length": {"max": 99}}, **small),
        "strategy": ts.strategy("tuttugo", policies=["random"], **small),
        "audit": ts.audit("tuttugo", **small),
        "tournament": ts.tournament("tuttugo", **small),
        "compare": ts.compare({"stake": 1}, {"stake": 2}, targets={"length": {"max": 99}}, games=100),
        "advise": ts.advise("tuttugo", rules={"players": 3}),
        "calibrate": ts.calibrate("tuttugo", ROOT / "experiments" / "playtests.csv", games=100),
    }
    return {
        "python": {
            name: parameters(found) if inspect.isfunction(found := getattr(ts, name)) else {} for name in ts.__all__
        },
        "Run": members(run),
        "Result": members(swept),
        "advise": members(printed["advise"]),
        "calibrate": members(printed["calibrate"]),
        "commands": {name: {p.opts[0]: {} for p in each.params} for name, each in app.commands.items()},
        "json": {name: fields(json.loads(json.dumps(result.to_json()))) for name, result in printed.items()},
        "games": {
            module.GAME.name: {
                "exports": {
                    name: found if isinstance(found := getattr(module, name), int) else {} for name in module.__all__
                },
                "rules": {key: str(module.GAME.rules().value(key)) for key in module.GAME.rules.all_keys},
                "policies": {
                    name: {key: str(each) for key, each in p.parameters.items()}
                    for name, p in module.GAME.policies.items()
                },
                "view": {name: {} for name in module.GAME.interface.view._members()},
                "table": {name: parameters(each) if callable(each) else {} for name, each in table_of(module).items()},
                "moments": {name: {} for name in module.Table._MOMENTS},
                "metrics": {metric.name: metric.unit for metric in module.GAME.metrics},
                "outcomes": {column: {} for column in ts.run(module.GAME.name, games=1).outcomes()},
            }
            for module in (tuttugo, fill_or_bust)
        },
    }


def assert_holds(pinned, found, path=()):
    if isinstance(pinned, dict):
        for key, each in pinned.items():
            assert key in found, (*path, key)
            assert_holds(each, found[key], (*path, key))
    elif isinstance(pinned, list):
        assert len(found) == len(pinned), path
        for number, pair in enumerate(zip(pinned, found, strict=True)):
            assert_holds(*pair, (*path, number))
    else:
        assert found == (pytest.approx(pinned, rel=1e-12) if isinstance(pinned, float) else pinned), path


def test_the_public_surface():
    assert_holds(json.loads((FIXTURES / "surface.json").read_text()), surface())


SEEDED = [
    ("tuttugo", {"seed": 1}),
    ("tuttugo", {"seed": 2**64 - 1, "rules": {"players": 6, "die.blue": 2}, "policies": ["random"]}),
    ("fill-or-bust", {"seed": 1}),
    ("fill-or-bust", {"seed": 7, "rules": {"players": 3, "ending": "show_down"}, "policies": ["best_points"]}),
]


def seeded_outcomes(metrics):
    found = [rows_of(simulation(game, metrics=metrics, **keys), 1000)[:, :2] for game, keys in SEEDED]
    return [{"first": rows[:4].tolist(), "totals": rows.sum(axis=0).tolist()} for rows in found]


@pytest.mark.parametrize("metrics", ["core", "all"])
def test_seeded_outcomes(metrics):
    assert seeded_outcomes(metrics) == json.loads((FIXTURES / "seeded.json").read_text())


def contents(result):
    """All but the wording."""

    def figures(data):
        return {key: each for key, each in data.items() if key not in ("findings", "notes", "runs")}

    summary = json.loads(result.metrics.to_json(orient="split", double_precision=15))
    runs = [figures(run.to_json()) for run in result.runs[:2]]
    stored = {key: getattr(result, key) for key in ("title", "experiment", "versions")}
    return json.loads(json.dumps(figures(result.to_json()) | stored | {"runs": runs, "summary": summary}))


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_a_stored_result_opens_whole(folder):
    result = ts.load(copy := shutil.copytree(folder, "copy"))
    assert_holds(json.loads(folder.with_suffix(".json").read_text()), contents(result))
    assert result.findings[0].split()[0] in ts.report(copy).read_text("utf-8")
    if Path(copy, "outcomes").exists():
        mean = result.runs[0].metrics.set_index("metric").value["length"]
        assert result.runs[0].outcomes().length.mean() == pytest.approx(mean)
