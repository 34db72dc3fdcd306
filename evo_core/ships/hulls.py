"""The hull, the masses that are joined to it, and its engines."""

import math
from typing import NamedTuple

import numpy as np

from ..geometry.model import Array
from . import kit
from .genome import Answers, Ship
from .kit import ACCENT, DARK, ENGINE, HULL, SHADE, Part

(
    _MAIN,
    _STYLE,
    _SPINE,
    _KEEL,
    _SPONSONS,
    _PRONGS,
    _HEAD,
    _BLOCK,
    _SIZES,
    _MORE_SIZES,
    _ENGINES,
    _PAINT,
) = range(12)
# Sizes go in steps of this ratio, because parallel runs look engineered.
_STEP = 0.17
# Half sizes that a hull only nears: beyond them it is a slab, not a ship.
_WIDEST, _TALLEST = 0.25, 0.19

_NOZZLE = (
    (-1.6, 0.9, DARK), (0.15, 0.9, SHADE), (0.2, 1, SHADE), (0.75, 1, DARK), (0.82, 0.8, DARK),
    (1.0, 0.8, SHADE), (1.4, 0.92, ENGINE), (1.72, 0.98, DARK), (1.9, 1, DARK),
    (1.9, 0.88, DARK), (1.6, 0.74, ENGINE), (1.6, 0.26, DARK), (1.85, 0.12, DARK),
)  # fmt: skip


class Body(NamedTuple):
    """A loft along y, whose rows of y, half width, half height and z can be asked for."""

    stations: Array

    def at(self, y: float) -> tuple[float, float, float]:
        width, height, z = (
            float(np.interp(y, self.stations[:, 0], self.stations[:, k])) for k in (1, 2, 3)
        )
        return width, height, z

    def least(self, start: float, end: float) -> tuple[float, float]:
        """The smallest half width and the lowest top along a stretch."""
        ys = np.linspace(start, end, 6)
        width, height, z = (
            np.interp(ys, self.stations[:, 0], self.stations[:, k]) for k in (1, 2, 3)
        )
        return float(width.min()), float((z + height).min())


def engine(ship: Ship, radius: float, sides: int) -> Part:
    """Its mouth points to +y, and its root reaches 1.6 radii the other way."""
    return kit.turned(_NOZZLE, radius, sides, boxy=ship.hull.roundness < 0.5)


class Hulls:
    def __init__(self, ship: Ship, sides: int) -> None:
        self.ship, self.genes, self.sides = ship, ship.hull, sides
        self.answers = Answers(ship.hull.network)
        style = self.answers.about(_STYLE)
        self.cuts = (
            min(self.genes.facets * math.exp(0.3 * style[0]), 0.9),
            min(self.genes.facets * math.exp(0.5 * style[1] - 0.15), 0.9),
            math.exp(0.55 * style[2] - 0.2),
        )
        self.sizes = self.answers.about(_SIZES) + self.answers.about(_MORE_SIZES)
        self.parts: list[Part] = []
        self.main = self._main()
        for name, grow in (
            ("spine", self._spine), ("keel", self._keel), ("sponsons", self._sponsons),
            ("prongs", self._prongs), ("hammerhead", self._hammerhead),
        ):  # fmt: skip
            if name in self.genes.parts:
                grow()
        self._engines(self._engine_block() if "engine_block" in self.genes.parts else self.main)

    def mass(
        self, topic: int, start: float, end: float, size: tuple[float, float], segments: int,
        nose: tuple[float, float], waist: float = 0.0, play: float = 0.66, lean: float = -0.45,
    ) -> tuple[Part, Body]:  # fmt: skip
        """Segments that meet in ledges or in dark joints. `nose` is a length and a tip's size."""
        bounds = np.linspace(0, 1, segments + 1)
        bounds[1:-1] += 0.3 / segments * self.answers.along(topic + 1, bounds[1:-1])[3]
        places = np.column_stack([bounds[:-1], bounds[1:]])
        middles = places.mean(axis=1, keepdims=True)
        # Each segment sees the network mostly from its own middle, so neighbors differ in size.
        wide, tall, lift, _ = self.answers.along(topic, (0.6 * places + 0.4 * middles).ravel())
        joints = self.answers.along(topic, bounds[1:-1])[3]
        # Only the strongest two become dark joints: more would make it a grub.
        joints -= (joints > 0) * (np.argsort(np.argsort(-joints)) > 1) * (joints + 0.1)
        places = places.ravel()
        taper = nose[1] + (1 - nose[1]) * np.minimum(places / nose[0], 1) ** 0.8
        pinch = 1 - waist * np.clip(2.2 - np.abs(middles.repeat(2) - 0.52) * 6.5, 0, 1)
        calm = play * np.minimum(0.2 + places * 2.2, 1) * (1 - 0.6 * (1 - pinch))
        width = size[0] * taper * pinch * np.exp(np.round(wide * calm / _STEP) * _STEP)
        height = size[1] * taper**0.8 * pinch * np.exp(np.round(tall * calm * 0.75 / _STEP) * _STEP)
        width, height = _WIDEST * np.tanh(width / _WIDEST), _TALLEST * np.tanh(height / _TALLEST)
        z = size[1] * (0.55 * lift * calm * pinch + lean * (1 - taper))
        rows = np.column_stack([start + places * (end - start), width, height, z]).reshape(
            segments, 2, 4
        )

        tones = self.answers.along(_PAINT, (middles.ravel() * 3.7 + 0.31 * topic) % 1)
        stripes = self.ship.livery.stripes
        # One band of the accent color, or two on a long hull: more would swamp the livery.
        banded = np.argsort(-tones[1])[: 1 + (segments > 7)] if segments > 3 else [0]
        lip = min(0.3 * min(rows[0, 0, 1:3]), 0.15 * (rows[0, 1, 0] - start))
        stations = [rows[0, 0] - (0, lip, lip, 0), rows[0, 0] + (1.4 * lip, 0, 0, 0)]
        paints = [np.full(8, SHADE)]
        for at, (front, back) in enumerate(rows):
            faces = np.full(8, SHADE if tones[0, at] > 0.45 or pinch[2 * at] < 0.6 else HULL)
            faces[kit.LOWER + kit.BOTTOM] = SHADE
            if at in banded and tones[1, at] > 1.1 - 1.7 * stripes:
                faces[kit.TOP + kit.UPPER + kit.SIDE] = ACCENT
            elif self.sizes[23] > 0.6 - 1.4 * stripes and faces[0] == HULL:
                # A stripe, on whichever faces are narrow.
                is_top_narrow = size[0] < 1.6 * min(size[0], size[1] / self.cuts[2]) * self.cuts[0]
                faces[kit.TOP if is_top_narrow else kit.UPPER] = ACCENT
            if at == segments - 1:
                lip = min(0.25 * min(back[1], back[2]), 0.2 * (back[0] - stations[-1][0]))
                stations += [back - (1.6 * lip, 0, 0, 0), back - (0, lip, lip, 0)]
                paints += [faces, np.full(8, DARK)]
                break
            after, room = rows[at + 1, 0], min(back[0] - front[0], rows[at + 1, 1, 0] - back[0])
            if joints[at] > 0.42:
                gap = min(0.011, 0.16 * room)
                low, high = (
                    max(back[3] - back[2], after[3] - after[2]),
                    min(back[3] + back[2], after[3] + after[2]),
                )
                neck = np.array(
                    [
                        back[0],
                        0.82 * min(back[1], after[1]),
                        0.41 * max(high - low, 0.5 * back[2]),
                        (low + high) / 2,
                    ]
                )
                stations += [
                    each + (by * gap, 0, 0, 0)
                    for each, by in ((back, -1.3), (neck, -0.8), (neck, 0.8), (after, 1.3))
                ]
                paints += [faces, *np.full((3, 8), DARK)]
            elif (ledge := np.abs(after - back)[1:].max()) > 0.12 * min(back[1:3]):
                gap = min(0.7 * ledge, 0.22 * room)
                stations += [back - (gap, 0, 0, 0), after + (gap, 0, 0, 0)]
                paints += [faces, np.full(8, DARK if joints[at] > 0 else SHADE)]
            else:
                stations.append((back + after) / 2)
                paints.append(faces)
        body = Body(np.array(stations))
        return kit.part(
            kit.octagons(body.stations, *self.cuts), np.array(paints), (DARK, DARK), plated=True
        ), body

    def _main(self) -> Body:
        genes, sizes = self.genes, self.sizes
        size = (
            genes.breadth * math.exp(0.4 * sizes[0]),
            genes.depth * math.exp(0.3 * sizes[1] - 0.12 * sizes[0]),
        )
        nose = min(genes.nose * math.exp(0.35 * sizes[2]), 1.0), genes.bluntness
        hull, body = self.mass(_MAIN, -0.5, 0.42, size, genes.segments, nose, genes.waist)
        self.parts.append(hull)
        return body

    def _ridge(self, topic: int, start: float, end: float, side: int, bulk: float) -> None:
        width, height, z = np.mean([self.main.at(y) for y in np.linspace(start, end, 5)], axis=0)
        size = (
            width * (0.52 + 0.12 * bulk),
            max(height, 0.6 * self.genes.depth) * (0.7 + 0.25 * bulk),
        )
        ridge, _ = self.mass(
            topic,
            start,
            end,
            size,
            max(self.genes.segments // 2, 2),
            (0.45, 0.3),
            play=0.4,
            lean=-0.9 * side,
        )
        self.parts.append(ridge.moved((0, 0, z + side * 0.8 * height)))

    def _spine(self) -> None:
        self._ridge(
            _SPINE, -0.08 + 0.16 * self.sizes[3], 0.35 + 0.04 * self.sizes[4], 1, self.sizes[5]
        )

    def _keel(self) -> None:
        self._ridge(
            _KEEL, -0.2 + 0.16 * self.sizes[6], 0.24 + 0.12 * self.sizes[7], -1, self.sizes[8]
        )

    def _flank(
        self,
        topic: int,
        start: float,
        end: float,
        size: tuple[float, float],
        nose: tuple[float, float],
        grip: float,
    ) -> tuple[Body, Array]:
        """A mass beside the hull, held by a strut at y = `grip`."""
        width, height, z = self.main.at(grip)
        flank, body = self.mass(
            topic, start, end, size, max(self.genes.segments // 2, 2), nose, play=0.4
        )
        own_width, own_height, own_z = body.at(grip)
        offset = np.array(
            [
                width + own_width * (0.9 + 1.5 * max(self.sizes[topic + 12], -0.3)),
                0,
                z - own_z - 0.15 * height,
            ]
        )
        strut = kit.block(offset[0], 0.16 * (end - start), 0.5 * min(height, own_height), DARK)
        self.parts += [strut.moved((0, grip, offset[2] + own_z)), flank.moved(offset).paired()]
        return body, self.parts[-1].rings[0, 0].mean(axis=0) * (1, 0, 0) + (0, 0, offset[2])

    def _sponsons(self) -> None:
        sizes, genes = self.sizes, self.genes
        start, end = 0.0 + 0.2 * sizes[9], 0.41 + 0.06 * sizes[10]
        bulk = math.sqrt(genes.breadth * genes.depth) * math.exp(0.4 * sizes[11])
        body, offset = self._flank(
            _SPONSONS,
            start,
            end,
            (0.56 * bulk, 0.56 * bulk),
            (0.4, 0.45),
            0.35 * start + 0.65 * min(end, 0.38),
        )
        y, width, height, z = body.stations[-1]
        self.parts.append(
            engine(self.ship, 0.95 * min(width, height), self.sides)
            .moved(offset + (0, y, z))
            .paired()
        )

    def _prongs(self) -> None:
        sizes, genes = self.sizes, self.genes
        start, end = -0.5 + 0.09 * sizes[12], 0.02 + 0.12 * sizes[13]
        size = 0.36 * min(genes.breadth, 0.11) * math.exp(0.3 * sizes[14]), 0.5 * genes.depth
        self._flank(_PRONGS, start, end, size, (0.75, 0.22), end - 0.11)

    def _hammerhead(self) -> None:
        y = -0.35 + 0.04 * self.sizes[15]
        width, height, z = self.main.at(y)
        reach, chord = width + 0.085 * math.exp(0.5 * self.sizes[18]), 0.16
        stations = np.array(
            [
                [0.002, y - 0.1, z, chord],
                [0.75 * reach, y - 0.075, z, 0.9 * chord],
                [reach, y - 0.03, z, 0.6 * chord],
            ]
        )
        paints = np.full((2, 8), [[HULL], [ACCENT]])
        paints[:, kit.TRAILING] = DARK
        self.parts.append(
            kit.part(kit.blade(stations, 1.15 * height / chord), paints, plated=True).paired()
        )

    def _engine_block(self) -> Body:
        width, height, z = self.main.at(0.36)
        size = (
            max(width, 0.8 * self.genes.breadth) * (1.3 + 0.25 * self.sizes[19]),
            max(height, 0.8 * self.genes.depth) * (1.15 + 0.2 * self.sizes[20]),
        )
        block, body = self.mass(
            _BLOCK, 0.24 + 0.04 * self.sizes[21], 0.445, size, 2, (0.4, 0.62), play=0.2, lean=0
        )
        self.parts.append(block.moved((0, 0, z)))
        return Body(body.stations + (0, 0, 0, z))

    def _engines(self, stern: Body) -> None:
        y, width, height, z = stern.stations[-1]
        wish = self.answers.about(_ENGINES)
        rows = (
            2
            if (self.genes.segments + 2.5 * wish[0] > 9.2 and height > 0.06) or height > 1.5 * width
            else 1
        )
        columns = min(max(round(rows * width / height * (0.85 + 0.3 * wish[1])), 1), 4)
        radius = min(width / columns, height / rows, 0.07) * (1.02 if rows == 1 else 0.94)
        radius = max(
            radius, 0.045 / math.sqrt(rows * columns)
        )  # Or the tail could pass for a nose.
        xs = (np.arange(columns) - (columns - 1) / 2) * max(2.12 * radius, 1.7 * width / columns)
        zs = z + (np.arange(rows) - (rows - 1) / 2) * 2.12 * radius
        spots = np.array([(x, y, level) for x in xs[xs >= 0] for level in zs])
        # The mount reaches every engine, however the stern's corners are cut.
        mount = kit.block(xs[-1] + 0.55 * radius, 0.9 * radius, zs[-1] - z + 0.55 * radius, DARK)
        self.parts += [
            mount.moved((0, y - 0.5 * radius, z)),
            *engine(self.ship, radius, self.sides).placed(spots),
        ]
