"""Progress where there is no terminal, on a clock that the test moves."""

from types import SimpleNamespace

from tuttugo_sim.base import progress


def lines_for(amounts, total, monkeypatch):
    """What is printed if one amount of work is done each second."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    lines = []
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "tell", lines.append)
    monkeypatch.setattr(progress, "_is_interactive", lambda: False)
    with progress.tracking("Work", total) as work:
        for amount in amounts:
            clock.now += 1
            work.advance(amount)
    return lines


def test_short_work_shows_nothing(monkeypatch):
    assert lines_for([1] * 4, 4, monkeypatch) == []


def test_steady_work_has_the_time_left(monkeypatch):
    assert lines_for([1] * 25, 100, monkeypatch) == ["Work: 5%, about 95 s left", "Work: 25%, about 75 s left"]


def test_unsteady_work_has_no_estimate(monkeypatch):
    assert lines_for([4**second for second in range(25)], 4**25, monkeypatch) == ["Work: 33%"]
