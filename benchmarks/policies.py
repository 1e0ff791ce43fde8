"""The default policies, written as a designer would write them."""

from typing import Any

from tuttugo_sim.games import fill_or_bust, tuttugo


@fill_or_bust.policy
def own_threshold(view: Any, bank_at: int = 350, redraw_below: int = 1000) -> bool:
    if view.would_win or view.must_chase:
        return bool(view.would_win)
    return bool(view.turn_points >= (redraw_below if view.filled else bank_at))


@tuttugo.policy
def own_likeliest(view: Any) -> int:
    best = view.free[0]
    for colour in view.free:
        if view.die[colour] > view.die[best]:
            best = colour
    return int(best)


@tuttugo.policy
def watches_the_pot(view: Any) -> int:
    """Reads the position, so it cannot be turned into a table beforehand."""
    return int(view.free[0] if view.pot >= 0 else view.free[-1])
