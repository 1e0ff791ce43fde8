"""Reading targets, and the verdict on figures at their edges."""

import pytest

import tuttugo_sim as ts
from tuttugo_sim.experiment.goals.targets import CLOSE, MET, MISSED, read_targets
from tuttugo_sim.games import find_game
from tuttugo_sim.measure.metrics import Figure


@pytest.mark.parametrize(
    ("target", "figures", "verdict"),
    [
        ({"length_p90": {"max": 30}}, [("length_p90", None, 30, 29, 30)], MET),
        ({"length_p90": {"max": 30}}, [("length_p90", None, 29, 29, 30)], MET),
        ({"length_p90": {"max": 30}}, [("length_p90", None, 30, 30, 31)], CLOSE),
        ({"unfinished": {"max": 0}}, [("unfinished", None, 0, 0, 0.01)], MET),
        ({"unfinished": {"max": 0.001}}, [("unfinished", None, 0, 0, 0.01)], CLOSE),
        ({"unfinished": {"max": 0}}, [("unfinished", None, 0.01, 0.006, 0.02)], MISSED),
        ({"heads_up_rate": {"min": 1}}, [("heads_up_rate", None, 1, 0.99, 1)], MET),
        ({"heads_up_rate": {"min": 0.999}}, [("heads_up_rate", None, 1, 0.99, 1)], CLOSE),
        ({"seat_gap": {"max": 0}}, [("seat_gap", None, 0, 0, 0.1)], CLOSE),
        ({"seat_gap": {"min": 0, "max": 0.1}}, [("seat_gap", None, 0.01, 0, 0.03)], MET),
        ({"seat_gap": {"max": 0.1}}, [("seat_gap", None, 0, 0, 0.01), ("unfinished", None, 1, 0.99, 1)], MISSED),
        ({"length": {"max": 9}}, [("length", None, 5, 4, 6), ("unfinished", None, 0.009, 0.006, 0.013)], CLOSE),
        ({"length": {"max": 9}}, [("length", None, None, None, None)], "undefined"),
    ],
)
def test_verdicts_at_the_edges(target, figures, verdict):
    (read,) = read_targets(find_game("tuttugo"), target)
    assert read.verdict([Figure(*each) for each in figures], 1.5) == verdict


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"win_rate.1": 0.25}, "win_rate.1 needs a min, a max or both"),
        ({"win_rate": {"2": "25%"}}, "win_rate.2 needs a min, a max or both"),
        ({"minutes": {}}, "needs a min, a max or both"),
        ({"minutes": [5, 10]}, "needs a min, a max or both"),
        ({"minutes": {"max": "20%"}}, r"must be a number \(minutes\)"),
        ({"minutes": {"max": 10**400}}, "must be a number"),
        ({"win_rate.1": {"max": 0.2, "min": 0.3}}, "min above its max"),
    ],
)
def test_a_target_that_makes_no_sense_is_refused(target, message):
    with pytest.raises(ts.InputError, match=message):
        ts.run("tuttugo", targets=target, games=1)
