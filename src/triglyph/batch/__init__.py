"""Run a job on every file of a tree: in order, on many cores or machines, and resumably."""

from triglyph.batch.detection import detect_files
from triglyph.batch.outputs import OutputFolder
from triglyph.batch.run import Batch
from triglyph.batch.tasks import Outcome, Task

__all__ = ["Batch", "Outcome", "OutputFolder", "Task", "detect_files"]
