"""Seeded screenshots of application pages, which Chromium draws and labels."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.synthetic.phrases import phrase, pick
from triglyph.formats.images import read_image

WIDTH, HEIGHT = 1280, 720
FONTS = ("Cabin", "Cantarell", "Vollkorn", "Oxygen-Sans", "Liberation Sans", "DejaVu Sans", "Roboto", "Open Sans")
THEMES = (  # ground, panel, text, faint text, link
    ("#fff", "#f3f4f6", "#111", "#6b7280", "#1a56db"),
    ("#1e1e1e", "#2d2d30", "#d4d4d4", "#8b8b8b", "#4fc1ff"),
    ("#fdf6e3", "#eee8d5", "#586e75", "#839496", "#268bd2"),
    ("#f0f2f5", "#fff", "#1c1e21", "#8d949e", "#1877f2"),
)
_FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
_STYLE = f"""body {{margin: 0}} section {{height: {HEIGHT}px; overflow: hidden; display: flex; flex-wrap: wrap;
align-content: start}} article {{width: 380px; height: 290px; margin: 10px; padding: 12px; overflow: hidden}}
nav {{width: 100%; padding: 12px}} nav a {{margin: 0 14px}} h2, p {{margin: 6px 0}} table {{border-collapse: collapse}}
td {{padding: 4px 12px; border-bottom: 1px solid #8885}} b.pill {{padding: 3px 9px; border-radius: 9px; color: #fff}}"""
# Each word's box as the browser lays it out, and the ink of each of its characters. Clipped cards are trimmed first.
_LABELLER = """
for (const card of document.querySelectorAll("article"))
  while (card.scrollHeight > card.clientHeight || card.scrollWidth > card.clientWidth) card.lastChild.remove();
const pen = document.createElement("canvas").getContext("2d"), range = new Range(), words = [];
const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
for (let node; node = walker.nextNode();) {
  const style = getComputedStyle(node.parentElement);
  pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  for (const word of node.data.matchAll(/\\S+/g))
    words.push([...word[0]].map((character, place) => {
      range.setStart(node, word.index + place), range.setEnd(node, word.index + place + 1);
      const box = [...range.getClientRects()].pop(), ink = pen.measureText(character);
      const base = box.top + ink.fontBoundingBoxAscent;
      return [box.width * box.height, box.left - ink.actualBoundingBoxLeft, base - ink.actualBoundingBoxAscent,
        box.left + ink.actualBoundingBoxRight, base + ink.actualBoundingBoxDescent];
    }));
}
document.title = JSON.stringify(words.flat());"""


class Screenshot(NamedTuple):
    image: np.ndarray
    characters: np.ndarray  # (n, 4) left, top, right and bottom of each one's ink
    area: float  # of the characters' boxes as laid out


def _block(rng: np.random.Generator, faint: str, link: str) -> str:
    def words(length: int, script: str = "latin") -> str:
        return html.escape(" ".join(phrase(rng, script, length)))

    address = f"{words(4)}.{words(5)}@example.org".replace(" ", "").lower()
    rows = (f"<tr><td>{rng.integers(30)}<td>{words(6)}<td>{words(2)}<td>{rng.uniform(0, 900):.2f}" for _ in range(4))
    blocks = (
        f"<h2>{words(12)}</h2>",
        f"<p>{words(110)}</p>",
        f"<p>{words(40, pick(rng, ['chinese', 'japanese', 'korean', 'cyrillic']))}</p>",
        f"<p style='color: {faint}; font-size: 85%'>{words(60)}</p>",
        f"<p>{words(6)}: <u style='color: {link}'>{address}</u></p>",
        f"<p><b class=pill style='background: {link}'>{words(pick(rng, [1, 2, 6]))}</b> &emsp; <i>{words(14)}</i></p>",
        f"<table>{''.join(rows)}</table>",
        f"<pre style='font: 90% DejaVu Sans Mono'>key = \"{rng.bytes(12).hex()}\"\nif (n > {words(1)}) stop();</pre>",
    )
    return pick(rng, blocks)


def _page(rng: np.random.Generator) -> str:
    ground, panel, text, faint, link = pick(rng, THEMES)
    menu = "".join(f"<a>{html.escape(phrase(rng, 'latin', 4)[0])}</a>" for _ in range(6))
    cards = "".join(
        f"<article style='background: {panel}'>{''.join(_block(rng, faint, link) for _ in range(6))}</article>"
        for _ in range(6)
    )
    font = f"{rng.integers(12, 17)}px/{rng.uniform(1.25, 1.6):.2f} {pick(rng, FONTS)}"
    return f"<section style='background: {ground}; color: {text}; font: {font}'><nav>{menu}</nav>{cards}</section>"


def screenshots(count: int, density: int, seed: int) -> Iterator[Screenshot]:
    """`density` is the screen's pixels to one of the page's."""
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("The screenshots need `chromium` on the PATH.")
    rng = np.random.default_rng([seed, density])
    pages = "".join(_page(rng) for _ in range(count))
    with tempfile.TemporaryDirectory() as folder:
        page, picture = Path(folder, "page.html"), Path(folder, "page.png")
        head = f"<!doctype html><meta charset=utf-8><style>{_STYLE}</style>"
        page.write_text(f"{head}<main>{pages}</main><script>{_LABELLER}</script>", "utf-8")
        command = [chromium, *_FLAGS.split(), "--disable-component-update", f"--user-data-dir={folder}/profile"]
        command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command += [f"--window-size={WIDTH},{count * HEIGHT + 200}", f"--force-device-scale-factor={density}"]
        command += ["--hide-scrollbars", f"--screenshot={picture}", "--dump-dom", page.as_uri()]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
        image, labels = read_image(picture), np.array(json.loads(re.findall("<title>(.*)</title>", dom)[0]))
    for top in range(0, count * HEIGHT, HEIGHT):
        own = labels[(labels[:, 2] >= top) & (labels[:, 2] < top + HEIGHT)]
        pixels = image[density * top : density * (top + HEIGHT)]
        yield Screenshot(pixels, density * (own[:, 1:] - (0, top, 0, top)), density**2 * own[:, 0].sum())
