"""Pictures of a design as it evolves: its patterns, beside the objective so far."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from .array import Array
from .pictures import Film

SIDE, MARGIN = 400, 44  # pixels: of each of the two panels, and around them
VOID, SOLID, INK, CURVE, RULE = "#e9eef4", "#1c3557", "#222222", "#d9541e", "#bbbbbb"
FRAME_MILLISECONDS, LAST_MILLISECONDS = 100, 2000


def _pattern_image(pattern: Array, height: int) -> Image.Image:
    grey = Image.fromarray(np.uint8(255 * np.asarray(pattern).T[::-1]))
    width_m, height_m = (np.ptp(np.asarray(pattern.coords[d])) for d in pattern.dims)
    aspect = (width_m or height_m / 10) / (height_m or width_m / 10)
    size = min(SIDE, height * aspect), min(height, SIDE / aspect)
    scaled = grey.resize((max(int(size[0]), 1), max(int(size[1]), 1)), Image.Resampling.BICUBIC)
    return ImageOps.colorize(scaled, VOID, SOLID)


def _draw_history(draw: ImageDraw.ImageDraw, history: Sequence[float], total: int) -> None:
    left, bottom = SIDE + 3 * MARGIN, MARGIN + SIDE
    low, high = min(0, *history), max(0, *history)
    draw.rectangle((left, MARGIN, left + SIDE, bottom), outline=RULE)
    points = [
        (
            left + SIDE * k / max(total, len(history)),
            bottom - SIDE * (value - low) / (high - low or 1),
        )
        for k, value in enumerate(history, 1)
    ]
    draw.line([points[0], *points], CURVE, 2)
    draw.text((left - 6, MARGIN), f"{high:.3g}", INK, anchor="rm")
    draw.text((left - 6, bottom), f"{low:.3g}", INK, anchor="rm")
    draw.text((left, MARGIN - 10), f"Objective {history[-1]:.4g}", INK, anchor="ls")
    draw.text((left + SIDE / 2, bottom + 10), f"Evaluation {len(history)}", INK, anchor="mt")


def design_frame(patterns: Mapping[str, Array], history: Sequence[float], total: int) -> bytes:
    """A PNG file. `total` is the number of evaluations that are planned."""
    frame = Image.new("RGB", (2 * SIDE + 4 * MARGIN, SIDE + 2 * MARGIN), "white")
    draw = ImageDraw.Draw(frame)
    draw.font = ImageFont.load_default(16)
    room = (SIDE + 4) // len(patterns)
    for k, pattern in enumerate(patterns.values()):
        image = _pattern_image(pattern, max(room - 4, 1))
        frame.paste(
            image,
            (
                MARGIN + (SIDE - image.width) // 2,
                MARGIN + k * room + (room - 4 - image.height) // 2,
            ),
        )
    draw.text((MARGIN, MARGIN - 10), ", ".join(patterns), INK, anchor="ls")
    _draw_history(draw, history, total)
    stream = io.BytesIO()
    frame.save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def design_film(frames: Sequence[bytes]) -> Film:
    first, *others = (Image.open(io.BytesIO(frame)) for frame in frames)
    durations = [FRAME_MILLISECONDS] * len(others) + [LAST_MILLISECONDS]
    stream = io.BytesIO()
    first.save(stream, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return Film(stream.getvalue(), "gif")
