"""Follow text through a video: frames → changes → search → tracker → subtitles → cues → files."""

from triglyph.video.cues import Cue
from triglyph.video.files import write_cues
from triglyph.video.follow import DamagedVideoError, find_cues

__all__ = ["Cue", "DamagedVideoError", "find_cues", "write_cues"]
