"""Figures are written with the digits that their intervals support."""

import pytest

from tuttugo_sim.measure import statistics
from tuttugo_sim.measure.wording import estimate_text


@pytest.mark.parametrize(
    ("estimate", "unit", "text"),
    [
        ((0.27641, 0.27553, 0.27729), "share", "27.64 ± 0.09%"),
        ((0.0014, 0, 0.0034), "share", "0.14% (0.00 to 0.34%)"),
        ((1473.2, 1461.0, 1485.4), "rounds", "1,473 ± 12"),
        ((446.5714403, 446.5714403, 446.5714403), "points", "446.5714"),
        ((12.0, None, None), "turns", "12 (too few games for an interval)"),
        ((40.0, 35.0, None), "turns", "40 (at least 35)"),
        ((7.25, 7.25, 7.25), "DD", "7.25"),
        ((-1.0, -1.0, -1.0), "rounds", "-1"),
        ((-0.001, -0.501, 0.499), "rounds", "0.0 ± 0.5"),
        ((0, 0, 3.84e-12), "share", "0% (under 0.0000000004%)"),
    ],
)
def test_figures_are_shown_to_their_precision(estimate, unit, text):
    assert estimate_text(statistics.Estimate(*estimate), unit) == text
