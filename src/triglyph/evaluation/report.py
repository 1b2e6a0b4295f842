"""Lay out the summaries of several sets as one table."""

_PROTOCOLS = {"characters": "Characters", "deteval": "DetEval", "iou": "IoU 0.5", "components": "Components"}
_SHARES = {"whole": "Whole", "stroke_IoU": "Stroke IoU", "clean_images": "Clean images"}


def _cells(summary: dict) -> dict[str, str]:
    cells = {"Images": str(summary["images"]), "Boxes matched as": summary["unit"] if "iou" in summary else ""}
    for key, title in _PROTOCOLS.items():
        cells |= {f"{title} {rate}": f"{summary[key][rate]:.1f}" if key in summary else "" for rate in "PRF"}
    return cells | {title: f"{summary[key]:.1f}" if key in summary else "" for key, title in _SHARES.items()}


def markdown_table(summaries: dict[str, dict]) -> str:
    """A column for each set, and a row for each score that any of them has."""
    columns = [_cells(summary) for summary in summaries.values()]
    rows = [[title, *(column[title] for column in columns)] for title in columns[0]]
    rows = [["", *(name.replace("|", "\\|") for name in summaries)], *(row for row in rows if any(row[1:]))]
    first, *widths = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(
        f"| {' | '.join([title.ljust(first), *map(str.rjust, cells, widths, strict=True)])} |" for title, *cells in rows
    )
