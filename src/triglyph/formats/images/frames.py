"""The frames of a PIL image as pages."""

from PIL import ExifTags, Image

from triglyph.formats.images.limits import check_size
from triglyph.formats.images.orientation import orientation
from triglyph.formats.images.sheets import Sheet, StoredPage

THUMBNAIL_OR_MASK = 0b101  # bits of a TIFF directory's NewSubfileType
_LOSSLESS = ("PNG", "GIF", "BMP", "PPM", None)


def page_frames(image: Image.Image) -> list[int]:
    """The frames that a viewer shows as pages."""
    if image.format == "MPO":  # a camera's JPEG: the other frames are previews, depth maps or the other eye's view
        return [0]
    frames = list(range(getattr(image, "n_frames", 1)))
    if image.format == "TIFF" and len(frames) > 1:
        return [frame for frame in frames if not _subfile_type(image, frame) & THUMBNAIL_OR_MASK] or frames
    return frames[1:] if has_hidden_image(image) else frames


def has_hidden_image(image: Image.Image) -> bool:
    """An APNG may begin with a picture for programs that cannot animate, which is no part of the animation."""
    return bool(image.info.get("default_image")) and getattr(image, "is_animated", False)


def _subfile_type(image: Image.Image, frame: int) -> int:
    image.seek(frame)
    return int(image.getexif().get(ExifTags.Base.NewSubfileType, 0))


def load_frame(image: Image.Image) -> StoredPage:
    """Decode the current frame."""
    check_size(*image.size)
    image.load()  # first: it turns a TIFF, and finds a WebP frame's duration and what follows a PNG's pixels
    return described(image, orientation(image))


def described(image: Image.Image, turn: int) -> StoredPage:
    """The current frame with what its header says."""
    info = image.info
    is_lossy = "jpeg" in str(info.get("compression")) if image.format == "TIFF" else image.format not in _LOSSLESS
    across, down = map(float, info.get("dpi", (0, 0)))
    plays = info.get("loop", 0)
    if image.format == "GIF" and info.get("loop") != 0:  # it counts the repeats, and has none unless it says so
        plays += 1
    duration = info.get("duration", Sheet.duration)
    profile = info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
    return StoredPage(image, turn, is_lossy, (across, down), duration, plays, profile)
