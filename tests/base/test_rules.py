"""Two sets of rules differ by what their keys mean, not by which keys were given."""

from tuttugo_sim.games import fill_or_bust


def test_an_entry_that_only_one_side_gives_is_compared_with_its_default():
    plain = fill_or_bust.GAME.rules().changed({"cards.heist.count": 2, "cards.heist.bonus": 100})
    double = plain.changed({"cards.heist.multiplier": 2})
    assert plain.differences(double) == {"cards.heist.multiplier": 1}
    assert plain.changed({"cards.heist.multiplier": 1}).differences(plain) == {}
