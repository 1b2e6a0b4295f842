from triglyph.formats.fields import box_corners
from triglyph.hiding.fragments import swallowed_lines


def test_small_print_within_a_larger_line_is_read_by_itself():
    both_rows, large_row, small_row = (
        box_corners(0, 0, 200, 40),
        box_corners(0, 1, 198, 31),
        box_corners(0, 30, 150, 40),
    )
    (swallowed,) = swallowed_lines([large_row, small_row], [both_rows])
    assert swallowed is small_row
    assert swallowed_lines([], [both_rows]) == swallowed_lines([], []) == []
