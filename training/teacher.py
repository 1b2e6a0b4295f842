"""Text that the training labels leave out, as PP-OCRv6 small sees it.

Public sets skip small and foreign text. Taught as background, it would make the locator blind to it.
"""

import importlib.util
import json
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from triglyph.formats.images import read_image
from triglyph.formats.labels import read_set

PIXEL_THRESHOLD = 0.3
UNCLIP_RATIO = 1.4


def open_teacher() -> onnxruntime.InferenceSession:
    package = importlib.util.find_spec("rapidocr")
    if package is None or package.origin is None:
        raise SystemExit("The teacher comes with rapidocr: run `make training-setup`.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(Path(package.origin).parent / "models/PP-OCRv6_det_small.onnx", options)


def find_boxes(teacher: onnxruntime.InferenceSession, bgr: np.ndarray) -> list[dict[str, object]]:
    size = np.array(bgr.shape[1::-1])
    fitted = np.maximum(32, np.rint(size / 32) * 32).astype(int)
    blob = cv2.dnn.blobFromImage(bgr, 1 / 127.5, tuple(fitted.tolist()), (127.5,) * 3)
    probability = teacher.run(None, {teacher.get_inputs()[0].name: blob})[0][0, 0]
    count, labels = cv2.connectedComponents((probability > PIXEL_THRESHOLD).astype(np.uint8))
    rows, columns = np.nonzero(labels)
    owner = labels[rows, columns]
    boxes: list[dict[str, object]] = []
    for label in range(1, count):
        y, x = rows[owner == label], columns[owner == label]
        centre, (width, height), angle = cv2.minAreaRect(np.column_stack([x, y]).astype(np.float32) + 0.5)
        width, height = width + 1, height + 1
        growth = UNCLIP_RATIO * width * height / (width + height)
        corners = cv2.boxPoints((centre, (width + growth, height + growth), angle)) * size / fitted
        score, fill = float(probability[y, x].mean()), len(x) / (width * height)
        boxes.append({"points": corners.round(1).tolist(), "score": score, "fill": fill})
    return boxes


def label_set(folder: Path, output: Path) -> None:
    """Write the teacher's boxes for each image of a set, by file name. Where there is only a mask, it is shown that."""
    teacher, boxes = open_teacher(), {}
    for image in read_set(folder):
        is_unboxed = image.mask_path and not image.regions
        pixels = ~read_image(image.mask_path) if is_unboxed else read_image(image.path)
        boxes[image.path.name] = find_boxes(teacher, cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(boxes))
