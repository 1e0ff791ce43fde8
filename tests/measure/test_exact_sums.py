"""Own metrics' values add up with no rounding."""

from fractions import Fraction

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from tuttugo_sim.measure.exact_sums import from_digits
from tuttugo_sim.measure.own_figures import add_values
from tuttugo_sim.measure.tally import Tally

ITEMS = st.floats(allow_infinity=False), st.integers(-(2**53), 2**53), st.booleans()


@given(st.one_of(st.lists(item, max_size=40) for item in ITEMS), st.sampled_from([1, 300]))
@example([np.finfo(float).max, -5e-324], 2**19)
def test_sums_are_exact(numbers, times):
    tally = Tally()
    add_values(tally, "mine", np.tile(numbers, times))
    known = [Fraction(each) for each in numbers if each == each]
    assert tally.sums["mine counted"] == times * len(known)
    assert tally.sums["mine above"] == times * sum(each > 0 for each in known)
    assert tally.sums["mine below"] == times * sum(each < 0 for each in known)
    assert from_digits(tally.bins["mine total"]) == times * sum(known)
    assert from_digits(tally.bins["mine squares"]) == times * sum(each * each for each in known)
