"""Erase a video's subtitles, or cover all of its text, and write the copy."""

from triglyph.video_hiding.erasing import erase_video
from triglyph.video_hiding.hider import VideoReport
from triglyph.video_hiding.redacting import redact_video

__all__ = ["VideoReport", "erase_video", "redact_video"]
