from contextlib import closing

import av
import numpy as np
import pytest

from tests.video.clips import RATE, Caption, render, write_clip
from triglyph import DamagedVideoError, ImageError, find_cues
from triglyph.video.frames import Video

CAPTIONS = [Caption("Before the break", 3, 15), Caption("After the break", 78, 95)]


def frames_of(path):
    with closing(Video(path)) as video:
        return list(video), video.damage


def steps(count=12):
    """Each frame is lighter than the last."""
    return [np.full((48, 64, 3), 20 * number, np.uint8) for number in range(count)]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("clip.mp4", {"pixels": "yuv420p10le"}),
        ("clip.ts", {}),  # its clock does not start at 0
        ("clip.avi", {}),  # stores no display times
        ("clip.h264", {}),  # stores no times at all
        ("clip.webm", {"codec": "libvpx-vp9"}),
        ("clip.mov", {"codec": "png", "pixels": "rgb24"}),
        ("a b:c%d é.mkv", {}),
    ],
)
def test_containers_and_pixel_formats_give_the_same_frames(tmp_path, name, options):
    frames, damage = frames_of(write_clip(tmp_path / name, steps(), **options))
    assert damage is None
    assert [(frame.start, frame.end) for frame in frames] == [
        pytest.approx((number / RATE, (number + 1) / RATE)) for number in range(12)
    ]
    assert [frame.rgb().mean() for frame in frames] == pytest.approx(range(0, 240, 20), abs=4)


@pytest.mark.parametrize("turns", range(4))
def test_frames_come_as_displayed(tmp_path, turns):
    picture = np.random.default_rng(0).integers(0, 256, (34, 50, 1), np.uint8).repeat(3, axis=2)
    [frame], _ = frames_of(write_clip(tmp_path / "clip.mp4", [picture], turns=turns, options={"crf": "0"}))
    assert np.abs(frame.rgb().astype(int) - picture).max() <= 3
    assert np.abs(frame.luma - (16 + picture[..., 0] / 255 * 219)).max() <= 2


def test_recordings_joined_end_to_end_keep_time_running(tmp_path):
    parts = [np.zeros((48, 64, 3), np.uint8)] * 40, [np.zeros((96, 128, 3), np.uint8)] * 40
    joined = tmp_path / "joined.h264"
    joined.write_bytes(b"".join(write_clip(tmp_path / "part.h264", part).read_bytes() for part in parts))
    frames, _ = frames_of(joined)
    assert [frame.start for frame in frames] == pytest.approx(np.arange(80) / RATE)
    assert {frame.size for frame in frames} == {(64, 48)}


@pytest.mark.parametrize("later", [0, 1600, 500_000])
def test_joined_transport_streams_are_whole_and_one_that_lost_packets_is_not(tmp_path, later):
    def part(first):
        pictures = np.random.default_rng(0).integers(0, 256, (40, 48, 64, 3), np.uint8)
        return write_clip(tmp_path / "part.ts", pictures, times=range(200 + first, 10**6, 40)).read_bytes()

    path = tmp_path / "joined.ts"
    path.write_bytes(content := part(0) + part(later))
    frames, damage = frames_of(path)
    assert ([frame.start for frame in frames], damage) == (pytest.approx(np.arange(80) / RATE), None)
    path.write_bytes(content[: 188 * 100] + content[188 * 130 :])
    assert "damaged at" in frames_of(path)[1]


def test_a_subtitle_track_that_outlasts_the_picture_is_no_damage(tmp_path):
    (tmp_path / "track.srt").write_text("1\n0:0:0,000 --> 0:0:9,000\nlong\n\n2\n0:0:0,100 --> 0:0:0,200\nshort\n")
    with (
        av.open(write_clip(tmp_path / "bare.mkv", steps())) as bare,
        av.open(tmp_path / "track.srt") as track,
        av.open(tmp_path / "clip.mkv", "w") as file,
    ):
        for source, stream in [(it, file.add_stream_from_template(it.streams[0])) for it in (bare, track)]:
            for packet in filter(lambda packet: packet.size, source.demux()):
                packet.stream = stream
                file.mux(packet)
    frames, damage = frames_of(tmp_path / "clip.mkv")
    assert (len(frames), damage) == (12, None)


@pytest.mark.parametrize("matrix", ["bt709", "YCgCo", "bt2020c", "smpte2085", "chroma-derived-nc", "ICtCp"])
def test_grey_is_grey_under_any_colour_matrix(tmp_path, matrix):
    frames, _ = frames_of(write_clip(tmp_path / "clip.mp4", steps(), options={"x264-params": f"colormatrix={matrix}"}))
    assert [frame.rgb().mean() for frame in frames] == pytest.approx(range(0, 240, 20), abs=4)


@pytest.mark.parametrize(("transfer", "grey", "white"), [("smpte2084", 0.38, 0.58), ("arib-std-b67", 0.38, 0.75)])
def test_hdr_is_shown_with_its_reference_white_as_white(tmp_path, transfer, grey, white):
    """The signals of a grey card and of graphics white are those of ITU-R BT.2408."""
    pictures = [np.full((48, 64, 3), round(255 * signal), np.uint8) for signal in (0, grey, white, 1)]
    options = {"x264-params": f"transfer={transfer}"}
    frames, _ = frames_of(write_clip(tmp_path / "clip.mkv", pictures, pixels="yuv420p10le", options=options))
    assert [frame.rgb().mean() for frame in frames] == pytest.approx([0, 100, 247, 255], abs=8)
    assert [frame.luma.mean() for frame in frames] == pytest.approx([16, 102, 228, 235], abs=8)


def write_with_sound(path, pictures, seconds):
    with av.open(path, "w") as file:
        sound, video = file.add_stream("aac", 8000), pictures and file.add_stream("libx264", RATE, width=64, height=48)
        for picture in pictures:
            file.mux(video.encode(av.VideoFrame.from_ndarray(picture)))
        if video:
            file.mux(video.encode())
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * seconds), np.float32), format="fltp", layout="mono")
        silence.sample_rate, silence.pts = 8000, 0
        file.mux([*sound.encode(silence), *sound.encode()])
    return path


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_sound_that_outlasts_the_picture_is_no_damage(tmp_path, suffix):
    frames, damage = frames_of(write_with_sound(tmp_path / f"clip.{suffix}", steps(), 5))
    assert (len(frames), damage) == (12, None)


def until_error(path):
    found = []
    with pytest.raises(DamagedVideoError, match=path.name):
        for cue in find_cues(path):
            found.append((round(cue.start * RATE), round(cue.end * RATE)))
    return found


@pytest.mark.parametrize(("name", "container"), [("clip.mp4", {"movflags": "faststart"}), ("clip.mkv", {})])
def test_a_file_cut_short_gives_the_cues_so_far(tmp_path, name, container):
    clip = render(tmp_path / name, CAPTIONS, 100, container=container)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    assert until_error(clip) == [(3, 15)]


def test_cues_after_a_damaged_stretch_are_found_too(tmp_path):
    clip = render(tmp_path / "clip.mp4", CAPTIONS, 100)
    content = bytearray(clip.read_bytes())
    content[len(content) * 35 // 100 : len(content) // 2] = bytes(len(content) // 2 - len(content) * 35 // 100)
    clip.write_bytes(content)
    assert until_error(clip) == [(3, 15), (78, 95)]


def test_what_is_no_video_is_refused_by_name(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.mp4").write_text("no video in here\n" * 50)
    write_with_sound(tmp_path / "sound.m4a", [], 1)
    causes = {"empty.mp4": "not a video", "words.mp4": "not a video", "sound.m4a": "no video", "gone.mp4": "No such"}
    for name, cause in causes.items():
        with pytest.raises(ImageError, match=f"{name}: .*{cause}"):
            list(find_cues(tmp_path / name))
