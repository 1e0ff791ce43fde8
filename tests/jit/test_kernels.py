"""Calling a kernel of steps: its arguments, its exceptions, and its place in the cache."""

import threading
from typing import NamedTuple

import numba
import numpy as np
import pytest

from tuttugo_sim.base.arrays import record
from tuttugo_sim.jit import cache
from tuttugo_sim.jit.entries import write_call
from tuttugo_sim.jit.for_numba.kernels import address_of_entry
from tuttugo_sim.jit.steps import StepKernel, read_flag, step
from tuttugo_sim.jit.steps.machine.lanes import current


class Given(NamedTuple):
    number: int
    switch: bool
    nothing: None
    table: np.ndarray
    fields: np.void


@step
def copy_out(given, pair, found):
    found[0] = given.number
    found[1] = 10 if given.switch else 20
    found[2] = given.nothing is None
    found[3] = given.table[1][2] + len(given.table)
    found[4] = given.fields.small + given.fields.several[2]
    found[5] = pair[0] - pair[1]


def test_every_kind_of_argument_arrives():
    fields = record(np.dtype([("small", np.int16), ("several", np.int64, 3)], align=True), small=-5, several=[1, 2, 30])
    kernel, found = StepKernel(copy_out, scalar=True), np.zeros(6, np.int64)
    for item, switch in ((np.uint8, True), (np.int32, np.False_)):
        table = np.array([[0, 0, 0], [0, 0, 200]], item)
        kernel(Given(-(2**63), switch, None, table, fields), (np.int8(7), 2), found)
        assert found.tolist() == [-(2**63), 10 if switch else 20, 1, 202, 25, 5]
    assert len(kernel.loaded) == 2


def test_another_kind_is_refused():
    with pytest.raises(TypeError, match="float"):
        StepKernel(copy_out, scalar=True)(0.5)


def call_entry(address, number):
    write_call(current.get().builder, address.code, [number.code])


def fails_in_python():
    raise KeyError("from Python")


@pytest.mark.slow
def test_what_numbas_code_raises_reaches_the_caller():
    @numba.njit("none(int64)")
    def entry(number):
        if number == 1:
            raise IndexError("known while compiling")
        if number == 2:
            raise ValueError("known in play", number * 21, "and more")
        if number == 3:
            with numba.objmode():
                fails_in_python()

    kernel = StepKernel(call_entry, scalar=True)
    kernel(address_of_entry(entry), 0)
    errors = IndexError("known while compiling"), ValueError("known in play", 42, "and more"), KeyError("from Python")
    for number, error in enumerate(errors, 1):
        with pytest.raises(type(error)) as raised:
            kernel(address_of_entry(entry), number)
        assert raised.value.args == error.args


def test_python_runs_while_a_kernel_does():
    @step
    def wait(flag, started):
        started[0] = 1
        while not read_flag(flag):
            pass

    flag, started = np.zeros((2, 1), np.int64)
    thread = threading.Thread(target=StepKernel(wait, scalar=True), args=(flag, started), daemon=True)
    thread.start()
    while thread.is_alive() and not started[0]:
        thread.join(0.01)
    flag[0] = 1
    thread.join()
    assert started[0] == 1


def test_a_stored_kernel_is_not_written_again_unless_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("TUTTUGO_SIM_CACHE", str(tmp_path))
    written = []

    def play(found):
        written.append(True)
        found[0] = 7

    play.__module__ = cache.__name__  # only the package's own are stored

    def result():
        found = np.zeros(1, np.int64)
        StepKernel(play, scalar=True, name="seven")(found)
        return found[0], len(written)

    assert [result(), result()] == [(7, 1), (7, 1)]
    (stored,) = tmp_path.glob("kernels/seven-*")
    stored.write_bytes(stored.read_bytes()[:-9])
    assert result() == (7, 2)
