from fractions import Fraction

import av
import numpy as np
import pytest

import triglyph
from tests.batch.jobs import listing
from tests.video.clips import panning, write_clip
from tests.video_hiding.scenes import frames_of
from triglyph.errors import OutputError
from triglyph.video_hiding.copies import Edit, write_copy

SIZE = (160, 96)


def pictures(count=12):
    return map(panning(size=SIZE), range(count))


def copied(source, suffix=None, *, is_bare=False):
    target = source.with_name("copy" + (suffix or source.suffix))

    def editor(frames, open_planes):
        return (Edit(frame, open_planes(frame)) for frame in frames)

    write_copy(source, target, editor, is_bare=is_bare, threads=1, progress=None)
    return target


def film(path, *, sounds=("aac",), frames=12, extras=False, size=SIZE, layout="yuv420p", codec="libx264", **tags):
    """With `extras`, the word SECRET is in its metadata, chapters, subtitle track and attachment."""
    with av.open(str(path), "w") as file:
        video = file.add_stream(codec, 25, width=size[0], height=size[1], pix_fmt=layout, thread_count=1, **tags)
        tracks = [file.add_stream(name, 48_000, layout="mono") for name in sounds]
        if extras:
            file.metadata["title"] = video.metadata["title"] = tracks[0].metadata["title"] = "SECRET"
            tracks[-1].metadata["language"] = "fra"
            file.set_chapters(
                [{"id": 1, "start": 0, "end": 1, "time_base": Fraction(1), "metadata": {"title": "SECRET"}}]
            )
            file.add_attachment("notes.txt", "text/plain", b"SECRET")
            words = av.Packet(b"SECRET")
            words.stream, words.time_base = file.add_mux_stream("subrip"), Fraction(1, 1000)
            words.pts, words.dts, words.duration = 100, 100, 200
            file.mux(words)
        for number in range(frames):
            picture = np.ascontiguousarray(panning(size=size)(number))
            file.mux(video.encode(av.VideoFrame.from_ndarray(picture)))
            for track in tracks:
                wave = np.sin(np.arange(1920, dtype=np.float32) / 7)[None] / 2
                sound = av.AudioFrame.from_ndarray(wave, "fltp", "mono")
                sound.sample_rate, sound.pts = 48_000, 1920 * number
                file.mux(track.encode(sound))
        for stream in (video, *tracks):
            file.mux(stream.encode())
    return path


def packets(path, kind):
    with av.open(str(path)) as file:
        found = [(it.stream.index, it.pts * it.time_base, bytes(it)) for it in file.demux() if it.size]
        return sorted(packet for packet in found if file.streams[packet[0]].type == kind)


def times(path):
    return [time for _, time, _ in packets(path, "video")]


def loss(source, target):
    return max(np.abs(a.astype(int) - b).mean() for a, b in zip(frames_of(source), frames_of(target), strict=True))


@pytest.mark.parametrize(
    ("name", "codec", "sound"),
    [
        ("a.mp4", "libx264", "aac"),
        ("a.mov", "mpeg4", "pcm_s16le"),
        ("a.ts", "libx264", "ac3"),
        ("a.webm", "libvpx", "libopus"),
    ],
)
def test_sound_and_times_are_kept(name, codec, sound, tmp_path):
    source = film(tmp_path / name, codec=codec, sounds=[sound])
    target = copied(source)
    before, after = packets(source, "audio"), packets(target, "audio")  # uncompressed sound may be parted otherwise
    assert after[0][1] == before[0][1]
    assert b"".join(content for *_, content in after) == b"".join(content for *_, content in before)
    assert times(target) == times(source)
    assert loss(source, target) < 2.5


def test_erasing_keeps_all_else_and_redacting_only_the_sound(tmp_path):
    source = film(tmp_path / "a.mkv", sounds=["aac", "flac"], extras=True)
    triglyph.erase_video(source, kept := tmp_path / "kept.mkv")
    triglyph.redact_video(source, bare := tmp_path / "bare.mkv")
    assert kept.read_bytes().count(b"SECRET") == source.read_bytes().count(b"SECRET") == 6
    assert packets(kept, "subtitle") == packets(source, "subtitle") != []
    assert b"SECRET" not in bare.read_bytes()
    assert packets(bare, "audio") == packets(kept, "audio") == packets(source, "audio")
    with av.open(str(bare)) as file:
        assert [(it.type, it.language) for it in file.streams] == [("video", None), ("audio", None), ("audio", "fra")]


def test_what_another_kind_of_file_cannot_hold_is_encoded_anew_or_named(tmp_path):
    source = film(tmp_path / "a.mkv", extras=True)
    report = triglyph.erase_video(source, tmp_path / "a.webm")
    assert sorted(part.split()[0] for part in report.left_out) == ["attachment", "subtitle"]
    with av.open(str(tmp_path / "a.webm")) as file:
        sound = np.hstack([frame.to_ndarray() for frame in file.decode(audio=0)])
    assert sound.size == pytest.approx(12 * 1920, abs=3000) and sound.std() == pytest.approx(0.35, abs=0.05)


def test_uneven_frames_keep_their_times_and_a_turned_clip_its_turn(tmp_path):
    source = write_clip(tmp_path / "a.mp4", pictures(6), times=[0, 17, 33, 900, 950, 4000], turns=1)
    target = copied(source)
    assert times(target) == times(source)
    with av.open(str(source)) as before, av.open(str(target)) as after:
        assert next(after.decode(video=0)).rotation == next(before.decode(video=0)).rotation != 0
        assert after.duration > 4_000_000


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "hevc"), ("a.webm", "libdav1d")])
def test_hdr_keeps_its_depth_and_tags(name, codec, tmp_path):
    tags = {"color_trc": 18, "color_primaries": 9, "colorspace": 9, "color_range": 1}
    source = film(tmp_path / "in.mkv", sounds=[], layout="yuv420p10le", **tags)
    with av.open(str(source)) as before, av.open(str(copied(source, name[1:]))) as after:
        one, other = (next(file.decode(video=0)) for file in (before, after))
        assert (after.streams.video[0].name, other.format.name) == (codec, "yuv420p10le")
        assert {tag: getattr(other, tag) for tag in tags} == tags
        assert np.abs(one.to_ndarray(format="gray").astype(int) - other.to_ndarray(format="gray")).mean() < 2


@pytest.mark.parametrize(
    ("codec", "layout"), [("ffv1", "yuv420p"), ("ffv1", "bgr0"), ("mjpeg", "yuvj422p"), ("ffv1", "gray")]
)
def test_odd_sizes_and_other_layouts_look_the_same(codec, layout, tmp_path):
    source = film(tmp_path / "a.mkv", sounds=[], size=(161, 97), codec=codec, layout=layout)
    assert loss(source, copied(source)) < 4


def test_a_full_range_picture_keeps_its_range(tmp_path):
    source = film(tmp_path / "a.mp4", sounds=[], layout="yuvj420p")
    with av.open(str(copied(source))) as file:
        assert next(file.decode(video=0)).color_range == 2
    assert loss(source, copied(source)) < 2.5


def test_the_sound_of_joined_recordings_stays_in_step(tmp_path):
    (joined := tmp_path / "joined.ts").write_bytes(film(tmp_path / "part.ts", frames=50).read_bytes() * 2)
    target = copied(joined)
    picture, sound = times(target), [time for _, time, _ in packets(target, "audio")]
    assert set(np.diff(picture)) == {Fraction(1, 25)} and len(picture) == 100
    assert max(np.diff(sound)) < 0.05 and abs(sound[-1] - picture[-1]) < 0.05


@pytest.mark.parametrize("hide", [triglyph.erase_video, triglyph.redact_video])
def test_a_damaged_or_interrupted_run_leaves_no_file(hide, tmp_path):
    source = write_clip(tmp_path / "a.mkv", pictures(75))
    (cut := tmp_path / "cut.mkv").write_bytes(source.read_bytes()[: source.stat().st_size // 3])
    with pytest.raises(triglyph.DamagedVideoError, match=r"cut\.mkv"):
        hide(cut, tmp_path / "out/a.mp4")

    def interrupt(done, total):
        if done > 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hide(source, tmp_path / "out/a.mp4", progress=interrupt)
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file()]


def test_bad_arguments_are_refused_and_cost_nothing(tmp_path):
    source = write_clip(tmp_path / "a.mp4", pictures())
    with pytest.raises(OutputError, match="is the input"):
        triglyph.erase_video(source, source)
    with pytest.raises(OutputError, match=r"end it in \.mp4"):
        triglyph.erase_video(source, tmp_path / "a.png")
    with pytest.raises(triglyph.ImageError, match="lies outside"):
        triglyph.redact_video(source, tmp_path / "b.mp4", region=(500, 0, 600, 50))
    with pytest.raises(triglyph.ImageError, match="path of a video"):
        triglyph.redact_video(source.read_bytes(), tmp_path / "b.mp4")
    assert list(listing(tmp_path)) == ["a.mp4"]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_wide_pixels_stay_wide_and_a_title_that_is_not_utf8_does_no_harm(tmp_path, name):
    source, copy = tmp_path / name, tmp_path / f"copy-{name}"
    with av.open(str(source), "w") as file:
        file.metadata["title"] = "Caf?"
        stream = file.add_stream("libx264", 25, width=64, height=48)
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)
        for _ in range(3):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        file.mux(stream.encode())
    source.write_bytes(source.read_bytes().replace(b"Caf?", "Café".encode("latin-1")))
    triglyph.erase_video(source, copy)
    with av.open(str(copy)) as file:
        assert file.streams.video[0].sample_aspect_ratio == Fraction(4, 3)
        assert file.metadata["title"].startswith("Caf")
