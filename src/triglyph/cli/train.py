"""`triglyph train`: adapt a model to labelled sets."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from triglyph.adaptation.run import Training
    from triglyph.adaptation.work import Progress

_FEW_SET_ASIDE = 4


class Method(StrEnum):
    MMS = "mms"
    MCE = "mce"
    EM = "em"


def _check_effort(value: float) -> float:
    if not 0 < value < math.inf:
        raise typer.BadParameter("must be above 0")
    return value


def command(
    sets: Annotated[list[Path], typer.Argument(metavar="SET...", help="Labelled folders or label files.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    start: Annotated[
        str, typer.Option("--from", help="The model to start from: `default`, `paper` or a file.")
    ] = "default",
    method: Annotated[Method, typer.Option(help="How the Gaussian mixture scorer is fitted.")] = Method.MMS,
    effort: Annotated[
        float, typer.Option(callback=_check_effort, help="Multiplies the number of training steps.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the validation split and the training.")] = 0,
) -> None:
    """Fine-tune the detector on your own labelled images."""
    from triglyph.adaptation.run import train
    from triglyph.formats.images.quiet import quiet_decoders

    with quiet_decoders(), _shown_progress() as progress:
        training = train(sets, output, start=start, method=method.value, effort=effort, seed=seed, progress=progress)
    print(_report(training, output))


def _report(training: Training, output: str) -> str:
    learned, aside = len(training.learned_from), len(training.set_aside)
    lines = [f"Images: {learned:,} learned from, {aside:,} set aside"]
    if training.unused:
        lines[0] += f", {training.unused:,} unused (one run has no room for more)"
    lines += ["", f"{'On those set aside':<18}{'Precision':>11}{'Recall':>8}{'F':>7}"]
    for name, counts in (("Before", training.before), ("After", training.after)):
        lines.append(f"{name:<18}{100 * counts.precision:11.1f}{100 * counts.recall:8.1f}{100 * counts.f:7.1f}")
    lines.append("")
    if aside < _FEW_SET_ASIDE:
        lines.append("So few images give only a rough score; label about 20.")
    if training.is_adapted:
        lines.append(f"Wrote {output}")
    else:
        lines.append(f"Training did not help, so {output} is a copy of the starting model.")
    return "\n".join(lines)


@contextmanager
def _shown_progress() -> Iterator[Progress]:
    """A bar on a terminal, and elsewhere a line as each stage begins."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(file=sys.stderr), transient=True, disable=not sys.stderr.isatty()) as bars:
        bar = bars.add_task("Reading the labels", total=None)

        def show(stage: str, done: int, total: int) -> None:
            if not done:
                bars.reset(bar, description=stage, total=total)
                if bars.disable:
                    print(stage, file=sys.stderr)
            bars.update(bar, completed=done)

        yield show
