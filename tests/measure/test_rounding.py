"""How many digits a figure gets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuttugo_sim.measure.rounding import plainly
from tuttugo_sim.measure.statistics import Estimate


@given(st.floats(1e-6, 1e7), st.floats(0, 0.6))
def test_rounding_is_true_and_no_finer_than_the_interval(value, doubt):
    margin = value * doubt
    digits, is_loose, leeway = plainly(Estimate(value, value - margin, value + margin))
    step = 10 ** -len(digits.partition(".")[2]) if "." in digits else 10 ** (len(digits.replace(",", "")) - 2)
    assert abs(float(digits.replace(",", "")) - value) <= max(step, 1 if "." not in digits else 0) / 2 * (1 + 1e-9)
    assert margin <= max(step, 1 if "." not in digits else 0) * (1 + 1e-9) or is_loose
    assert not leeway or float(leeway.replace(",", "")) >= margin * (1 - 1e-9)


@pytest.mark.parametrize(
    ("estimate", "bounds", "digits"),
    [
        ((4.329, 4.325, 4.333), (), "4.3"),
        ((27.64, 27.55, 27.73), (), "28"),
        ((514.2, 513.9, 514.5), (), "514"),
        ((9502, 9260, 9744), (), "9,500"),
        ((1.24, 1.05, 1.43), (), "1"),
        ((14.96, 14.95, 14.97), (15,), "14.96"),
        ((99.96, 99.95, 99.97), (100,), "99.96"),
        ((0.14, 0, 0.34), (), "under 0.4"),
        ((0.14, 0, 0.34), (0.35,), "under 0.34"),
        ((0.1, 0, 0.3), (), "under 0.3"),
    ],
)
def test_what_a_reader_would_repeat(estimate, bounds, digits):
    assert plainly(Estimate(*estimate), bounds=bounds).digits == digits


def test_rounding_hides_no_real_difference():
    assert plainly(Estimate(15.6, 15.4, 15.8), spread=0.8).digits == "15.6"
    assert plainly(Estimate(52.3, 50.15, 54.45), spread=2.3) == ("52.3", True, "2.2")
