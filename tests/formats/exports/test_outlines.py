from xml.etree import ElementTree

import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from triglyph.formats.exports import FORMATS
from triglyph.formats.exports.outlines import outline_around
from triglyph.formats.fields import box_corners
from triglyph.result import Line, Result

BLANK = Result((), np.zeros((60, 100), bool))
COORDINATES = st.floats(-10, 110, width=32)
BANDS = st.sampled_from([4, 6, 10]).flatmap(lambda count: arrays(np.float32, (count, 2), elements=COORDINATES))


def shape_of(element):
    points = [point.split(",") for point in element.find("{*}Coords").get("points").split()]
    assert len(points) >= 4
    return shapely.Polygon(np.array(points, int))


@given(BANDS, BANDS, BANDS, arrays(np.float32, (3, 4, 2), elements=COORDINATES))
def test_each_page_element_is_valid_and_inside_its_parent(band, first, second, characters):
    result = Result((Line(band, 1.0, characters, (first, second), (0, 2)),), BLANK.mask)
    root = ElementTree.fromstring(FORMATS["page"].record(result, "a.png"))
    assert shapely.box(0, 0, 100, 60).covers(shape_of(root.find(".//{*}TextRegion")))
    assert len(root.findall(".//{*}Glyph")) == 3
    for parent_tag, tag in (("TextRegion", "TextLine"), ("TextLine", "Word"), ("Word", "Glyph")):
        for parent in root.iterfind(f".//{{*}}{parent_tag}"):
            for child in parent.iterfind(f"{{*}}{tag}"):
                assert shape_of(child).is_valid and shape_of(parent).covers(shape_of(child))


def test_an_outline_grows_only_as_far_as_it_must():
    band = box_corners(10, 10, 90, 30)
    assert outline_around(band, [box_corners(10, 10, 20, 30)], BLANK).tolist() == band.tolist()
    grown = outline_around(band, [box_corners(80, 10, 93, 30).astype(int)], BLANK)
    assert grown.tolist() == box_corners(10, 10, 93, 30).tolist()


def test_an_arch_keeps_its_hollow():
    arch = np.array([[10, 40], [50, 10], [90, 40], [90, 52], [50, 22], [10, 52]], float)
    glyph = box_corners(46, 11, 54, 22).astype(int)
    grown = shapely.Polygon(outline_around(arch, [glyph], BLANK))
    assert grown.covers(shapely.Polygon(glyph)) and not grown.covers(shapely.Point(50, 35))
