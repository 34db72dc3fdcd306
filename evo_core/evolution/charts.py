"""Labelled line charts, and the little drawing that they and the lab's pictures need."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..support.arrays import Floats
from ..support.jit import kernel
from ..support.rgb import Rgb

# Takes a text and its size in pixels, and gives how much of each pixel it covers.
Lettering = Callable[[str, int], Floats]

PAPER, RULE, INK, FAINT_INK = ((gray,) * 3 for gray in (0.12, 0.24, 0.92, 0.68))
# Okabe and Ito's, which color-blind readers can tell apart.
ORANGE, BLUE, GREEN = (0.9, 0.62, 0.0), (0.34, 0.71, 0.91), (0.0, 0.72, 0.52)
_MAX_POINTS = 1500


class Canvas:
    """Display RGBA, with x to the right and y down."""

    def __init__(self, width: int, height: int, lettering: Lettering, text_size: int) -> None:
        self.pixels = np.tile(np.array([*PAPER, 1], np.float32), (height, width, 1))
        self.width, self.height = width, height
        self.lettering, self.text_size = lettering, text_size

    def text(self, text: str, x: float, y: float, color: Rgb = INK, align: float = 0) -> float:
        """Centered on y. `align` is 0 for left and 1 for right. Returns the x of its end."""
        cover = self.lettering(text, self.text_size)
        left = min(round(x - align * cover.shape[1]), self.width - cover.shape[1])
        left, top = max(left, 0), max(round(y - len(cover) / 2), 0)
        part = self.pixels[top : top + len(cover), left : left + cover.shape[1], :3]
        part += (color - part) * cover[: len(part), : part.shape[1], np.newaxis]
        return float(left + cover.shape[1])

    def line(self, xs: ArrayLike, ys: ArrayLike, color: Rgb, thickness: float) -> None:
        points = np.column_stack([xs, ys]).astype(np.float64)
        _stroke(self.pixels, points, np.array(color), thickness / 2)

    def box(self, left: float, top: float, right: float, bottom: float, color: Rgb) -> None:
        self.pixels[round(top) : round(bottom), round(left) : round(right), :3] = color

    def legend(self, entries: Mapping[str, Rgb], y: float) -> None:
        size = self.text_size
        x = 0.6 * size
        for name, color in entries.items():
            self.line([x, x + 0.7 * size], [y, y], color, size / 4)
            x = self.text(name, x + 1.05 * size, y, FAINT_INK) + 0.8 * size


class Chart(NamedTuple):
    title: str
    x_label: str
    names: Sequence[str]
    # Each row is an x, then a value for each name.
    rows: NDArray[np.float64]
    # What the axes reach at least.
    x_end: float = 1
    y_span: tuple[float, ...] = ()


def thinned(history: Sequence[Sequence[float]]) -> NDArray[np.float64]:
    """No more rows than can be seen, and always the last."""
    step = math.ceil(len(history) / _MAX_POINTS)
    return np.array([*history[:-1:step], history[-1]], np.float64)


def ticks(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    """Round numbers, from one at or below `low` to one at or above `high`."""
    if high - low <= 1e-9 * max(abs(high), 1):
        low, high = low - (low != 0), high + 1
    rough = max((high - low) / most, least_step)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [count * step for count in range(first, last + 1)]


def draw(canvas: Canvas, chart: Chart) -> Floats:
    size, rows = canvas.text_size, chart.rows[np.isfinite(chart.rows).all(axis=1)]
    values = [*rows[:, 1:].ravel().tolist(), *chart.y_span] or [0.0]
    y_ticks = ticks(min(values), max(values), 5)
    y_labels = [f"{tick:,.10g}" for tick in y_ticks]
    left = size + max(canvas.lettering(label, size).shape[1] for label in y_labels)
    right, top, bottom = canvas.width - 1.2 * size, 3.6 * size, canvas.height - 2.9 * size
    x_end = float(max(chart.x_end, chart.rows[-1, 0]))
    x_room = (right - left) / (size * (1.5 + 0.6 * len(f"{x_end:,.0f}")))
    x_ticks = [tick for tick in ticks(0, x_end, max(min(int(x_room), 10), 1), 1) if tick <= x_end]

    def to_x(x: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(x), [0, x_end], [left, right]))

    def to_y(y: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.interp(np.asarray(y), [y_ticks[0], y_ticks[-1]], [bottom, top]))

    for label, y in zip(y_labels, to_y(y_ticks).tolist(), strict=True):
        canvas.box(left, round(y), right, round(y) + 1, RULE)
        canvas.text(label, left - 0.4 * size, y, FAINT_INK, 1)
    for tick, x in zip(x_ticks, to_x(x_ticks).tolist(), strict=True):
        canvas.box(round(x), top, round(x) + 1, bottom, RULE)
        canvas.text(f"{tick:,.0f}", x, bottom + 0.9 * size, FAINT_INK, 0.5)
    canvas.text(chart.x_label, (left + right) / 2, bottom + 2.1 * size, FAINT_INK, 0.5)
    canvas.text(chart.title, 0.5 * size, size)
    colors = dict(zip(chart.names, (ORANGE, BLUE, GREEN), strict=False))
    canvas.legend(colors, 2.3 * size)
    for column, color in reversed(list(enumerate(colors.values(), 1))):
        canvas.line(to_x(rows[:, 0]), to_y(rows[:, column]), color, size / 7)
    return canvas.pixels


@kernel
def _stroke(
    pixels: Floats, points: NDArray[np.float64], color: NDArray[np.float64], radius: float
) -> None:
    height, width, _ = pixels.shape
    reach = radius + 1
    for at in range(len(points)):
        x, y = points[at, 0], points[at, 1]
        dx, dy = points[max(at - 1, 0), 0] - x, points[max(at - 1, 0), 1] - y
        top, bottom = int(y + min(dy, 0) - reach), int(y + max(dy, 0) + reach)
        left, right = int(x + min(dx, 0) - reach), int(x + max(dx, 0) + reach)
        for row in range(max(top, 0), min(bottom + 1, height)):
            for column in range(max(left, 0), min(right + 1, width)):
                u, v = column + 0.5 - x, row + 0.5 - y
                along = min(max((u * dx + v * dy) / (dx * dx + dy * dy + 1e-12), 0), 1)
                apart = math.sqrt((u - along * dx) ** 2 + (v - along * dy) ** 2)
                cover = min(max(radius + 0.5 - apart, 0), 1)
                for channel in range(3):
                    pixels[row, column, channel] += cover * (
                        color[channel] - pixels[row, column, channel]
                    )
