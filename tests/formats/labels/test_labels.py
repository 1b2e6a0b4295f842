import json
import re

import numpy as np
import pytest
from PIL import Image

from triglyph.errors import LabelError, TriglyphError
from triglyph.formats.labels import read_set
from triglyph.formats.masks import read_mask
from triglyph.formats.results import read_results

BOX = [[10, 20], [110, 20], [110, 50], [10, 50]]
QUAD = "10,20,110,20,110,50,10,50"
REGIONS = json.dumps([{"transcription": "Café, 1", "points": BOX}], ensure_ascii=False)


def labelme(*shapes, image="a.jpg", **more):
    shapes = [{"label": "Café, 1", "points": BOX, "shape_type": "polygon", **shape} for shape in shapes]
    return json.dumps({"shapes": shapes, "imagePath": image, **more}, indent=1, ensure_ascii=False)


def coco(*annotations, images=("a.jpg",), **more):
    images = [{"id": index, "file_name": name} for index, name in enumerate(images)]
    annotations = [{"image_id": 0, "text": "Café, 1", **annotation} for annotation in annotations]
    return json.dumps({"images": images, "annotations": annotations, **more}, indent=1, ensure_ascii=False)


@pytest.fixture
def make(tmp_path):
    """Write a set: label files by name, and blank images."""

    def write(files, *images):
        folder = tmp_path / "set"
        for name in [*files, *images]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        for name in images:
            Image.new("L", (120, 60)).save(folder / name)
        return folder

    return write


SPELLINGS = [
    ("Label.txt", f"a.jpg\t{REGIONS}\n"),
    ("Label.txt", f"a.jpg    {REGIONS}  \n\n"),
    ("Label.txt", f"C:\\Users\\me\\set\\A.JPG\t{REGIONS}"),
    ("train.txt", 'set/a.jpg\t"' + REGIONS.replace('"', '""') + '"\n'),
    ("gt_a.txt", f"{QUAD},Café, 1\n"),
    ("gt/a.txt", f'{QUAD.replace(",", ", ")}, "Café, 1"\n,,,\n'),
    ("a.jpg.txt", QUAD.replace(",", ";") + ";Café, 1\n"),
    ("a.txt", f"{QUAD},Latin,Café, 1\n"),
    ("a.txt", '"' + QUAD.replace(",", '","') + '","Café, 1"\n'),
    ("a.txt", "10,20,110,20,10,50,110,50,Café, 1\n"),
    ("gt_a.txt", '10 20 110 50 "Café, 1"\n'),
    ("gt_a.txt", '10, 20, 110, 50, "Café, 1"\n'),
    ("a.json", labelme({})),
    ("a.json", labelme({"points": [*BOX, BOX[0]]}, image="old name.jpg", imageWidth=120, imageHeight=60)),
    ("labels/a.json", labelme({"points": [[110, 20], [10, 50]], "shape_type": "rectangle"}, image="..\\a.jpg")),
    ("a.json", labelme({"label": "text", "description": "Café, 1"})),
    ("a.json", labelme({"label": "Text ", "description": "Cafe\u0301, 1"})),
    ("coco.json", coco({"bbox": [10, 20, 100, 30], "segmentation": []})),
    ("annotations/train.json", coco({"image_id": "0", "segmentation": [np.ravel(BOX).tolist()]})),
]


@pytest.mark.parametrize(("name", "text"), SPELLINGS)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_every_spelling_gives_the_same_region(make, name, text, start, newline):
    folder = make({name: start + text.replace("\n", newline), "README.txt": "Signs", "notes.txt": ""}, "a.jpg")
    for path in (folder, folder / name):
        (image,) = read_set(path)
        assert image.path.samefile(folder / "a.jpg")
        assert [(r.points.tolist(), r.text, r.ignore) for r in image.regions] == [(BOX, "Café, 1", False)]


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        (f"{QUAD},1,000\n{QUAD},2024\n{QUAD}\n{QUAD},,", ["1,000", "2024", "", ","]),
        (f"{QUAD},one,\n{QUAD},two,", ["one", "two"]),
        (f'{QUAD},"1,2,3,4,5,6"\n{QUAD},a\u2028b', ["1,2,3,4,5,6", "a\u2028b"]),
        ('10 20 110 50 "say \\"hi\\""\n10 20 110 50 "1 2 3 4"\n10 20 110 50 7', ['say "hi"', "1 2 3 4", "7"]),
    ],
)
def test_icdar_transcriptions(make, rows, texts):
    (image,) = read_set(make({"a.txt": rows}, "a.jpg"))
    assert [(region.points.tolist(), region.text) for region in image.regions] == [(BOX, text) for text in texts]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Label.txt", "a.jpg\t" + REGIONS.replace("Café, 1", "###")),
        ("Label.txt", "a.jpg\t" + REGIONS.replace("Café, 1", "*")),
        ("a.txt", f"{QUAD},###"),
        ("a.json", labelme({"label": "Ignore "})),
        ("a.json", labelme({"label": "ignore"})),
        ("all.json", coco({"bbox": [1, 2, 3, 4], "iscrowd": 1})),
        ("all.json", coco({"bbox": [1, 2, 3, 4], "category_id": 2}, categories=[{"id": 2, "name": "ignore"}])),
    ],
)
def test_regions_to_ignore(make, name, text):
    assert [region.ignore for region in read_set(make({name: text}, "a.jpg"))[0].regions] == [True]


@pytest.mark.parametrize(
    ("files", "counts"),
    [
        ({"Label.txt": f"a.jpg\t{REGIONS}"}, [1]),
        ({"Label.txt": f"a.jpg\t{REGIONS}\nb.jpg\t[]"}, [1, 0]),
        ({"a.txt": QUAD}, [1]),
        ({"a.txt": QUAD, "b.txt": ""}, [1, 0]),
        ({"a.json": labelme({})}, [1]),
        ({"a.json": labelme({}), "b.json": labelme(image="b.jpg")}, [1, 0]),
        ({"all.json": coco({"bbox": [1, 2, 3, 4]}, images=("a.jpg", "b.jpg"))}, [1, 0]),
        ({"README.txt": "Backgrounds"}, [0, 0]),
        ({"a.json": labelme({}, {"points": [[5, 5], [5, 5]], "shape_type": "rectangle"})}, [1]),
    ],
)
def test_which_images_count_as_textless(make, files, counts):
    assert [len(image.regions) for image in read_set(make(files, "a.jpg", "b.jpg"))] == counts


@pytest.mark.parametrize(
    ("files", "counts"),
    [({"a.json": labelme({})}, "3 of 4"), ({"a.txt": QUAD}, "3 of 4"), ({"Label.txt": f"a.jpg\t{REGIONS}"}, "2 of 3")],
)
def test_images_without_labels_are_left_out_and_counted(make, caplog, files, counts):
    folder = make(files, "a.jpg", "b.jpg", "c.jpg", "more/d.jpg", "masks/a.png")
    assert [image.path.name for image in read_set(folder)] == ["a.jpg"]
    assert caplog.messages == [f"{folder}: left out {counts} images for having no labels, such as 'b.jpg'"]


def test_a_fully_labelled_set_is_read_in_silence(make, caplog):
    assert len(read_set(make({"a.json": labelme({})}, "a.jpg", "masks/a.png"))) == 1
    assert not caplog.messages


def test_images_checked_as_empty_in_ppocrlabel_are_textless(make):
    states = "set/a.jpg\t1\nC:\\Users\\me\\set\\b.jpg\t1\nset/deleted.jpg\t1\n"
    folder = make({"Label.txt": f"set/a.jpg\t{REGIONS}", "fileState.txt": states}, "a.jpg", "b.jpg", "c.jpg")
    assert {image.path.name: len(image.regions) for image in read_set(folder)} == {"a.jpg": 1, "b.jpg": 0}


def test_unchecked_detections_are_not_taken_for_textless(make):
    with pytest.raises(LabelError, match="only unchecked detections"):
        read_set(make({"Cache.cach": f"set/a.jpg\t{REGIONS}"}, "a.jpg"))


def test_rows_for_the_pages_of_a_document_name_the_remedy(make):
    folder, page = make({"Label.txt": "a.tif\t[]\na.tif\t[]"}), Image.new("L", (120, 60))
    page.save(folder / "a.tif", save_all=True, append_images=[page])
    with pytest.raises(LabelError, match=r"a\.tif has 2 pages.*--format labelme"):
        read_set(folder)


@pytest.mark.parametrize("read", [read_set, read_mask, lambda path: list(read_results(path))])
@pytest.mark.parametrize("path", ["missing", "", "x" * 5000, "a\0b", None, 3, ["set"]], ids=lambda it: repr(it)[:9])
def test_a_bad_path_is_a_triglyph_error(read, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TriglyphError):
        read(path)


def test_a_label_file_that_cannot_be_opened_is_named(make):
    folder = make({}, "a.jpg")
    (folder / "a.json").symlink_to("moved.json")
    with pytest.raises(LabelError, match=r"a\.json: No such file"):
        read_set(folder)


@pytest.mark.parametrize("files", [{"Label.txt": f"images/a.jpg\t{REGIONS}"}, {"gt/gt_a.txt": QUAD}])
def test_the_image_folder_of_a_set_is_not_taken_for_textless(make, files):
    with pytest.raises(LabelError, match="seems to label"):
        read_set(make(files, "images/a.jpg") / "images")


def test_nor_is_one_whose_first_image_has_no_labelme_file(make):
    folder = make(
        {"labels/b.json": labelme({}, image="../photos/b.jpg")},
        "photos/a.jpg",
        "photos/b.jpg",
        "blank/a.jpg",
        "blank/b.jpg",
    )
    with pytest.raises(LabelError, match="seems to label"):
        read_set(folder / "photos")
    assert [image.regions for image in read_set(folder / "blank")] == [(), ()]


def test_a_class_name_is_not_a_transcription(make):
    (image,) = read_set(make({"a.json": labelme(*[{"label": "meter"}] * 5, {"label": "kWh"})}, "a.jpg"))
    assert [region.text for region in image.regions] == [""] * 5 + ["kWh"]


def test_namesakes_keep_their_own_labels_and_masks(make):
    rows = f"/elsewhere/day/1.jpg\t{REGIONS}\n/elsewhere/night/1.jpg\t[]"
    folder = make({"Label.txt": rows}, "day/1.jpg", "night/1.jpg", "masks/day/1.png")
    assert [(image.path, len(image.regions), image.mask_path) for image in read_set(folder)] == [
        (folder / "day/1.jpg", 1, folder / "masks/day/1.png"),
        (folder / "night/1.jpg", 0, None),
    ]


def test_a_missing_image_is_not_replaced_by_a_namesake(make):
    with pytest.raises(LabelError, match="found no image"):
        read_set(make({"Label.txt": "train/1.jpg\t[]"}, "train/2.jpg", "test/1.jpg"))


def test_labels_drawn_before_an_exif_turn_are_refused(make):
    folder, exif = make({"a.json": labelme({}, imageWidth=120, imageHeight=60)}), Image.Exif()
    exif[0x0112] = 6
    Image.new("L", (120, 60)).save(folder / "a.jpg", exif=exif)
    with pytest.raises(LabelError, match="displays as 60×120"):
        read_set(folder)


FAULTS = [
    ({"Label.txt": f"a.jpg\t[]\n\nb.jpg\t{REGIONS[:-1]}"}, "Label.txt:3: invalid JSON"),
    ({"Label.txt": "a.jpg\t[]\nb.jpg"}, "Label.txt:2: expected an image's path"),
    ({"Label.txt": 'a.jpg\t[{"transcription": "a"}]'}, "Label.txt:1: 'points' is missing"),
    ({"Label.txt": "a.jpg\t[]\nb.jpg\t[]"}, "Label.txt:2: found no image for 'b.jpg'"),
    ({"Label.txt": "a.jpg\t[]\n./a.jpg\t[]"}, "is already labelled at"),
    ({"Label.txt": f"\na.jpg\t{REGIONS}".encode("cp1252")}, "Label.txt:2: not UTF-8"),
    ({"a.txt": QUAD.encode("utf-16")}, "a.txt:1: not UTF-8"),
    ({"Label.txt": ""}, "no labelled images"),
    ({"a.txt": f"{QUAD},a\n10,20,110,20,a"}, "a.txt:2: expected 8 coordinates, then the text, but 'a' is not a number"),
    ({"a.txt": f"{QUAD},5,40,5,30,word"}, "a.txt:1: expected 8 coordinates but found 12"),
    ({"a.txt": "5;60;1.200;80;a"}, "a.txt:1: 1.200 may be a fraction or thousands"),
    ({"a.txt": "0 0.5 0.5 0.1 0.2"}, "a.txt:1: the coordinates are fractions"),
    ({"a.txt": "50,20,30,10,a"}, "a.txt:1: a box is left, top, right, bottom"),
    ({"a.json": labelme({}, {"shape_type": "line"})}, "a.json:25: item 2 of 'shapes': a line has no area"),
    ({"a.json": labelme({"points": [[1, None], [3, 4]]})}, "a.json:3: item 1 of 'shapes': points must be pairs"),
    ({"a.json": labelme({}, imageWidth=240, imageHeight=120)}, "the labels are for 240×120 pixels"),
    ({"a.json": '{\n"shapes": [,]}'}, "a.json:2: invalid JSON"),
    ({"all.json": coco({"image_id": 7})}, "all.json:9: item 1 of 'annotations': no image has the id 7"),
    ({"train.txt": "a.jpg\t[]", "test.txt": "a.jpg\t[]"}, "more than one set of labels"),
]


@pytest.mark.parametrize(("files", "message"), FAULTS)
def test_a_fault_is_reported_with_its_place(make, files, message):
    with pytest.raises(LabelError, match=re.escape(message)):
        read_set(make(files, "a.jpg"))


@pytest.mark.parametrize(
    ("pixels", "expected"),
    [([0, 128, 255], [0, 128, 255]), ([0, 1, 1], [0, 255, 255]), ([[0, 0, 0], [128, 0, 0]], [0, 255])],
)
def test_masks(tmp_path, pixels, expected):
    Image.fromarray(np.array([pixels], np.uint8)).save(tmp_path / "mask.png")
    assert read_mask(tmp_path / "mask.png").tolist() == [expected]
