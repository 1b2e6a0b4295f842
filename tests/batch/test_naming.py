from hypothesis import given, settings
from hypothesis import strategies as st

from triglyph.batch.naming import page_stem, unique_stems

PIECES = st.sampled_from(["a", "A", ".jpg", ".png", ".JPG", "-p0001", "~2"])


def test_a_suffix_stays_only_where_it_is_needed():
    names = ["a.jpg", "a.png", "b.v2.jpg", "scan.pdf", "scan-p0001.png", "other-p0001.png"]
    assert list(unique_stems(names)) == ["a.jpg", "a.png", "b.v2", "scan", "scan-p0001.png", "other-p0001"]


@settings(max_examples=400)
@given(st.lists(st.lists(PIECES, max_size=3).map(lambda pieces: "a" + "".join(pieces)), unique=True, max_size=12))
def test_no_two_files_or_pages_share_a_name(names):
    outputs = [form.lower() for stem in unique_stems(names) for form in (stem, page_stem(stem, 1))]
    assert len(set(outputs)) == 2 * len(names)
