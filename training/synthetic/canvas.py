"""Bend strips of text, paint them on a picture, and keep their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from training.synthetic.backdrops import random_colour, smooth_noise
from training.synthetic.lettering import EM, Strip
from training.synthetic.phrases import SHAPED_SCRIPTS
from triglyph.geometry.polygons import polygon_mask

LUMA = np.array([0.299, 0.587, 0.114])


@dataclass
class Pose:
    """Takes strip coordinates, in pixels from the strip's middle, to the picture: an arc, then a linear map."""

    centre: np.ndarray
    linear: np.ndarray
    curvature: float = 0.0

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        if self.curvature:
            radius, angle = 1 / self.curvature - points[..., 1], points[..., 0] * self.curvature
            points = np.stack([radius * np.sin(angle), 1 / self.curvature - radius * np.cos(angle)], axis=-1)
        return points @ self.linear.T + self.centre

    def to_strip(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (a, b), (c, d) = np.linalg.inv(self.linear).tolist()
        x, y = x - float(self.centre[0]), y - float(self.centre[1])
        u, v = a * x + b * y, c * x + d * y
        if not (bend := float(self.curvature)):
            return u, v
        return np.arctan2(u * bend, 1 - v * bend) / bend, (1 - np.hypot(u * bend, 1 - v * bend)) / bend

    def outline(self, box: np.ndarray) -> np.ndarray:
        left, top, right, bottom = box
        along = np.linspace(left, right, 2 + int(abs(self.curvature) * (right - left) / 0.3))
        return self.to_picture(np.array([*((u, top) for u in along), *((u, bottom) for u in along[::-1])]))


@dataclass
class Paint:
    colour: np.ndarray | None = None  # chosen against the ground by the block's first line
    panel: np.ndarray | None = None
    outline: float = 0.0  # in ems
    edge: np.ndarray | None = None  # the outline's colour
    shadow: tuple[float, float] = (0.0, 0.0)
    relief: bool = False  # the shadow is the solid side of a raised letter
    mottle: float = 0.0
    contrast: float = 60.0


class Canvas:
    def __init__(self, rng: np.random.Generator, image: np.ndarray, photos: Sequence[Path] = ()) -> None:
        self.rng, self.image, self.photos = rng, image, photos
        self.mask = np.zeros(image.shape[:2], np.uint8)
        self.taken = np.zeros(image.shape[:2], np.uint8)
        self.regions: list[dict[str, Any]] = []

    def reserve(self, outlines: list[np.ndarray]) -> bool:
        """Claim room for a block, unless it would leave the picture or cover another."""
        corners = np.concatenate(outlines)
        if corners.min() < 0 or corners.max() > len(self.image):
            return False
        claim = polygon_mask(outlines, self.taken.shape).view(np.uint8)
        if cv2.countNonZero(claim & self.taken):
            return False
        self.taken |= claim
        return True

    def contrasting(self, ground: np.ndarray, contrast: float) -> np.ndarray:
        colours = (random_colour(self.rng) for _ in range(200))
        apart = (c for c in colours if abs((c - ground) @ LUMA) + 0.25 * np.abs(c - ground).max() > 1.25 * contrast)
        return next(apart, np.full(3, 255.0 * (ground @ LUMA < 128)))

    def write(self, strip: Strip, pose: Pose, scale: np.ndarray, paint: Paint, script: str | None) -> None:
        """Without a script, the strip is only painted: it is not text."""
        size = np.maximum(np.rint(strip.coverage.shape[::-1] * scale), 1)
        coverage = cv2.resize(strip.coverage, size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
        em = EM * scale[1]
        corners = pose.outline(np.concatenate([-size / 2, size / 2]) + 0.2 * em * np.array([-1, -1, 1, 1]))
        left, top = np.maximum(corners.min(axis=0), 0).astype(int)
        right, bottom = np.minimum(corners.max(axis=0) + 2, len(self.image)).astype(int)
        x, y = np.meshgrid(np.arange(left, right, dtype=np.float32), np.arange(top, bottom, dtype=np.float32))
        u, v = pose.to_strip(x + 0.5, y + 0.5)
        alpha = cv2.remap(coverage, u + float(size[0] - 1) / 2, v + float(size[1] - 1) / 2, cv2.INTER_LINEAR)
        self._paint(self.image[top:bottom, left:right], alpha, em, paint)
        if script is None or not alpha.any():
            return
        # Hairlines never reach half coverage, so the level follows the line's own peak.
        self.mask[top:bottom, left:right][alpha > 0.45 * np.percentile(alpha[alpha >= alpha.max() // 8], 90)] = 255

        def outline(box: np.ndarray) -> list[list[float]]:
            ends, margin = 0.04 * em + 0.3, max(0.04 * em + 0.3, (0.6 * em - (box[3] - box[1])) / 2)
            return pose.outline(box + np.array([-ends, -margin, ends, margin])).round(1).tolist()

        line = len(self.regions)
        for word, boxes in zip(strip.words, strip.boxes, strict=True):
            boxes = boxes * np.tile(size / strip.coverage.shape[::-1], 2) - np.tile(size / 2, 2)
            points = outline(np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)]))
            region = {"transcription": word, "points": points, "line": line, "script": script}
            if script not in SHAPED_SCRIPTS:
                region["characters"] = pose.to_picture(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]).round(1).tolist()
            self.regions.append(region)
        self.regions[line]["line_points"] = outline(np.concatenate([-size / 2, size / 2]))

    def _paint(self, window: np.ndarray, alpha: np.ndarray, em: float, paint: Paint) -> None:
        ground = np.array(cv2.mean(window, alpha)[:3])
        if paint.colour is None or (not paint.outline and abs((paint.colour - ground) @ LUMA) < 0.5 * paint.contrast):
            paint.colour = random_colour(self.rng) if paint.outline else self.contrasting(ground, paint.contrast)
        layers: list[tuple[np.ndarray, np.ndarray]] = []
        edge_colour, body = self.contrasting(paint.colour, 80) if paint.edge is None else paint.edge, alpha
        if paint.outline:
            reach = 2 * max(1, round(paint.outline * em)) + 1
            body = cv2.dilate(alpha, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
            layers.append((body, edge_colour))
        if any(paint.shadow):
            shifts = (np.multiply(paint.shadow, em * part) for part in (0.33, 0.66, 1))
            copies = [cv2.warpAffine(body, np.column_stack([np.eye(2), shift]), body.shape[::-1]) for shift in shifts]
            shadow = np.max(copies, axis=0) if paint.relief else cv2.GaussianBlur(copies[-1], (0, 0), 0.04 * em) * 0.8
            layers.insert(0, (shadow, edge_colour if paint.relief else ground * 0.25))
        texture = paint.mottle * smooth_noise(self.rng, alpha.shape, int(self.rng.integers(2, 9)))
        layers.append((alpha, paint.colour.astype(np.float32) + texture))
        pixels = window.astype(np.float32)
        for cover, colour in layers:
            pixels += (colour.astype(np.float32) - pixels) * (cover[..., None] * np.float32(1 / 255))
        window[:] = np.clip(pixels, 0, 255)
