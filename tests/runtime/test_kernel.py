import math
import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from triglyph.runtime.kernel import describe, inner, kernel, read_only, with_room

SOURCE = """
import sys
import numpy as np
from triglyph.runtime.kernel import inner, kernel

TABLE = np.array({table})

@inner
def helper(x):
    return x + {step} + TABLE[0]

@kernel
def entry(x):
    return helper(x)
"""
POINT = np.dtype([("flag", np.uint8), ("x", float)])
LARGE = np.zeros(2_000_000)


class Window(NamedTuple):
    values: np.ndarray
    corner: tuple[int, int]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))


def description(step, table):
    exec(SOURCE.format(step=step, table=table), names := {})
    return describe(names["entry"])


def run_in_a_process():
    """The answer, and whether it took Numba."""
    script = SOURCE.format(step=1, table=[10]) + "print(entry(100), 'numba' in sys.modules)"
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment
    ).stdout.split()


def test_a_kernels_cache_follows_the_code_and_constants_of_what_it_calls():
    assert description(1, [0]) == description(1, [0])
    assert len({description(1, [0]), description(2, [0]), description(1, [5]), description(1, [0.0])}) == 4


def test_a_second_run_needs_no_numba_and_a_damaged_cache_is_rebuilt(tmp_path):
    assert [run_in_a_process(), run_in_a_process()] == [["111", "True"], ["111", "False"]]
    (stored,) = (tmp_path / "triglyph").iterdir()
    whole = stored.read_bytes()
    stored.write_bytes(whole[:-200] + bytes(200))
    assert [run_in_a_process(), run_in_a_process()] == [["111", "True"], ["111", "False"]]


@inner
def _at(window, row, column):
    return window.values[window.corner[1] + row, window.corner[0] + column]


@kernel
def _two_values(window):
    return _at(window, 0, 0), _at(window, 1, column=2)


def test_each_layout_and_type_of_array_gets_its_own_code():
    values = np.arange(48).reshape(6, 8)
    for array in (values, values.T, values[::-1, ::2], read_only(values), values.astype(np.float32), values > 9):
        assert _two_values(Window(array, (1, 0))) == (array[0, 1], array[1, 3])


def test_records_and_scalars_arrive_whole():
    @kernel
    def fill(points, flag, x, is_doubled):
        for point in points:
            point.flag, point.x = flag, math.atan2(x, 1.0) * (1 + is_doubled)

    points = np.zeros(2, POINT)
    assert fill(points, np.uint8(200), np.float32(1), True) is None
    assert points.tolist() == [(200, math.pi / 2)] * 2


def test_what_only_numba_supplies_is_found():
    assert kernel(lambda x: math.gamma(x))(5.0) == 24


def test_what_a_kernel_cannot_do_is_an_error():
    with pytest.raises(RuntimeError, match="failed"):
        kernel(lambda step: len(range(0, 5, step)))(0)
    with pytest.raises(OverflowError):
        same = kernel(lambda number: number)
        same(same(1) << 70)
    with pytest.raises(TypeError, match="cannot return"):
        kernel(lambda array: array)(np.zeros(1))
    with pytest.raises(TypeError, match="large arrays"):
        kernel(lambda index: LARGE[index])(0)
    with pytest.raises(TypeError, match="missing"):
        _two_values()


def test_a_kernel_without_enough_room_is_run_again():
    assert [with_room(lambda room: (5, room), room) for room in (2, 5, 9)] == [5, 5, 9]
