import numpy as np

from triglyph.runtime.kernel import inner, kernel, with_room

SOURCE = """
@inner
def helper(x):
    return x + {step} + TABLE[0]

@kernel
def entry(x):
    return helper(x)
"""


def cache_name(step, table):
    names = {"inner": inner, "kernel": kernel, "TABLE": np.array(table), "__name__": __name__}
    exec(SOURCE.format(step=step), names)
    return names["entry"].py_func.__qualname__


def test_a_kernels_cache_follows_the_code_and_constants_of_what_it_calls():
    assert cache_name(1, [0]) == cache_name(1, [0])
    assert len({cache_name(1, [0]), cache_name(2, [0]), cache_name(1, [5])}) == 3


def test_a_kernel_without_enough_room_is_run_again():
    assert [with_room(lambda room: (5, room), room) for room in (2, 5, 9)] == [5, 5, 9]
