"""What is mounted on the hull: cockpit, bridge, cargo, turrets and antennae."""

import math
from collections.abc import Sequence

import numpy as np

from ...geometry.model import Array, rotation
from . import kit
from .genome import Answers, Ship
from .hulls import HullBuilder
from .kit import ACCENT, DARK, GLASS, HULL, SHADE, WINDOW, Edges, Part
from .surfaces import BuiltFaces

_COCKPIT, _BRIDGE, _CARGO, _TURRETS, _ANTENNAE, _INTAKES, _POD = range(7)

_MAST = (
    (-1.5, 1, DARK), (1.2, 0.8, DARK), (1.5, 0.55, SHADE), (6, 0.45, DARK), (6.2, 0.3, SHADE),
    (9.5, 0.24, WINDOW), (9.9, 0.28, WINDOW),
)  # fmt: skip
_DISH = (
    (-0.5, 0.14, SHADE), (0, 0.5, HULL), (0.35, 1, SHADE), (0.4, 0.94, SHADE), (0.12, 0.4, DARK),
    (0.06, 0.08, DARK), (0.8, 0.04, DARK),
)  # fmt: skip


class FittingBuilder:
    def __init__(self, ship: Ship, hulls: HullBuilder, structure: Sequence[Part]) -> None:
        self.ship, self.genes, self.hulls, self.hull = ship, ship.fittings, hulls, hulls.main
        self.answers, self.sides = Answers(ship.fittings.network), hulls.sides
        self.structure = structure
        self.parts: list[Part] = []

    def grow_large(self) -> None:
        """Those that shape the silhouette."""
        for name, grow in (
            ("cockpit", self._cockpit), ("bridge", self._bridge), ("intakes", self._intakes),
            ("containers", self._cargo), ("tanks", self._tanks), ("asymmetry", self._pod),
        ):  # fmt: skip
            if name in self.genes.parts:
                grow()

    def grow_small(self) -> None:
        surface = BuiltFaces([*self.structure, *self.parts])
        if "turrets" in self.genes.parts:
            self._turrets(surface)
        if "antennae" in self.genes.parts:
            self._antennae(surface)

    def _cockpit(self) -> None:
        wish, hull = self.answers.about(_COCKPIT), self.hull
        length = (0.02 + 2.2 * self.genes.grain) * math.exp(0.2 * wish[0])
        start = -0.47 + self.ship.hull.nose * (0.3 + 0.14 * wish[1])
        places = np.array([0, 0.3, 0.33, 0.66, 0.69, 1, 1.45])
        swell = np.array([0.12, 0.82, 0.86, 1, 1, 0.9, 0.25])
        ys = start + length * places
        widths, heights, zs = np.array([hull.at(y) for y in ys]).T
        tops = np.maximum.accumulate(np.polyval(np.polyfit(ys, zs + heights, 1), ys))
        tops += (zs + heights - tops)[1:5].max()
        rise = 0.16 * length * math.exp(0.2 * wish[2])
        breadth = min(0.7 * widths[3], 0.42 * length)
        # It reaches down to the hull's axis, so that no dip in the hull can leave it hanging.
        crown = np.maximum(tops + rise * (swell - 0.14), zs + 0.3 * heights)
        floor = np.minimum(zs + 0.45 * heights, crown - 1.2 * rise)
        half_width = np.minimum(breadth * (0.4 + 0.6 * swell), 0.85 * widths)
        stations = np.column_stack([ys, half_width, (crown - floor) / 2, (crown + floor) / 2])
        paints = np.full((6, 8), SHADE)
        paints[np.ix_([0, 2], kit.TOP + kit.UPPER)] = GLASS
        paints[4, kit.UPPER], paints[4:, 0] = GLASS, HULL
        self.parts.append(kit.part(kit.octagons(stations, 0.7, 0.1, 1.15), paints))

    def _bridge(self) -> None:
        """Decks that shrink as they rise, under a wide head with a band of windows."""
        wish = self.answers.about(_BRIDGE)
        is_forward = bool({"containers", "tanks"} & self.genes.parts) and wish[0] < 0.3
        y = -0.29 if is_forward else 0.2 + 0.12 * wish[0] + 0.1 * (self.ship.hull.waist > 0.4)
        y = min(y, 0.33)
        width, _, z = self.hull.at(y)
        top = float(BuiltFaces(self.structure).landings(np.array([[1e-4, y]]))[0][0, 2])
        width, length = (
            min(0.62 * width, 0.06),
            (0.065 if is_forward else 0.12) * math.exp(0.25 * wish[1]),
        )
        floor = z
        for deck in range(1 if is_forward else 2 + (wish[2] > 0)):
            top += 0.024 * math.exp(0.6 * wish[3 + deck])
            half, middle = (top - floor) / 2, (top + floor) / 2
            slant = min(0.035, 0.6 * length)
            back = min(y + 0.75 * length, 0.41 - 0.01 * deck)
            stations = [
                (y - length, 0.6 * width, half - 0.007, middle - 0.007),
                (y - length + slant, width, half, middle),
                (back - 0.008, width, half, middle),
                (back, 0.8 * width, half - 0.003, middle - 0.003),
            ]  # fmt: skip
            paints = [SHADE, HULL if deck % 2 == 0 else SHADE, DARK]
            self.parts.append(kit.part(kit.octagons(stations, 0.3, 0.1), paints, plated=True))
            floor, width, length = top - 0.022, 0.68 * width, 0.6 * length
        reach = max(width, 0.014) * (1.9 + 0.8 * wish[6])
        levels = (
            (-0.004, 0.6),
            (0.005, 1),
            (0.008, 1),
            (0.013, 1.03),
            (0.016, 1.06),
            (0.021, 0.75),
        )
        head = kit.octagons(
            [(level, reach * size, 0.024 * size, 0) for level, size in levels], 0.7, 0.3
        )
        paints_up = [SHADE, HULL, WINDOW, ACCENT, HULL]
        self.parts.append(kit.part(head, paints_up, plated=True).moved((0, y, top), kit.UPRIGHT))

    def _intakes(self) -> None:
        wish = self.answers.about(_INTAKES)
        start = -0.08 + 0.12 * wish[0]
        width, height, z = self.hull.at(start + 0.1)
        wide, tall = 0.026 * math.exp(0.3 * wish[1]), min(0.6 * height, 0.04)
        stations = [
            (start + 0.03, 0.7 * wide, 0.7 * tall, 0), (start, 0.8 * wide, 0.8 * tall, 0),
            (start + 0.004, wide, tall, 0), (start + 0.035, 1.05 * wide, 1.05 * tall, 0),
            (start + 0.2, 1.05 * wide, 1.05 * tall, 0), (start + 0.32, 0.4 * wide, 0.6 * tall, 0),
        ]  # fmt: skip
        duct = kit.part(
            kit.octagons(stations, 0.5, 0.5), [DARK, SHADE, ACCENT, HULL, SHADE], plated=True
        )
        self.parts.append(duct.moved((0.97 * width, 0, z + 0.15 * height * wish[2])).paired())

    def _bays(self, start: float, end: float, count: int) -> tuple[Array, float]:
        pitch = (end - start) / count
        return start + pitch * (np.arange(count) + 0.5), pitch

    def _cargo(self) -> None:
        """Stacks of containers, each run through by a rack."""
        wish = self.answers.about(_CARGO)
        end = 0.04 if "tanks" in self.genes.parts else 0.23
        ys, pitch = self._bays(-0.2, end, round((end + 0.2) / (0.15 + 0.035 * wish[0])))
        size, columns, rows = (
            0.023 * math.exp(0.25 * wish[1]),
            1 + (wish[2] > -0.2) + (wish[2] > 0.65 and wish[3] < 0.3),
            1 + (wish[3] > -0.6 or wish[1] < 0.4) + (wish[3] > 0.3),
        )
        width, _, z = self.hull.at(0.02)
        xs = 0.55 * min(width, 0.04) + size * (1.25 + 2.2 * np.arange(columns))
        zs = z + 2.2 * size * (np.arange(rows) - (rows - 1) / 2)
        bay, column, row = np.indices((len(ys), columns, rows)).reshape(3, -1)
        fill = self.answers.along(_CARGO, (bay + 0.5) / len(ys))[3] - 0.5 * column
        stacks = kit.block(size, 0.44 * pitch, size, HULL, 0.1).moved(
            np.column_stack([xs[column], ys[bay], zs[row]])
        )
        colors = np.array([ACCENT, ACCENT, ACCENT, SHADE, SHADE])[
            (5 * kit.lots(bay, (column + row) // 2, round(wish[4] * 2) + 2)).astype(int)
        ]
        paints = stacks.paints + colors[:, np.newaxis, np.newaxis]
        ribs = kit.block(1.07 * size, 0.016 * pitch, 1.07 * size, SHADE, 0.3)
        kept = (fill > -0.9) | (column == 0)
        for number, y in enumerate(ys):
            reach = xs[column[kept & (bay == number)].max()] + 0.3 * size
            rack = kit.block(reach, 0.04 * pitch, zs[-1] - z + 0.6 * size, DARK)
            self.parts.append(rack.moved([(0, y + side * 0.18 * pitch, z) for side in (-1, 1)]))
        self.parts += [
            stacks._replace(paints=paints, caps=paints[:, :2, 0]).only(kept).paired(),
            ribs.moved([(0, each * pitch, 0) for each in (-0.36, 0, 0.36)])
            .moved(stacks.rings[kept].mean(axis=(1, 2)))
            .paired(),
        ]

    def _tanks(self) -> None:
        wish = self.answers.about(_CARGO)
        start = 0.05 if "containers" in self.genes.parts else -0.2
        radius = 0.039 * math.exp(0.3 * wish[5])
        ys, pitch = self._bays(
            start, 0.23, max(round((0.23 - start) / (radius * (3.6 + 1.4 * wish[6]))), 1)
        )
        radius = min(radius, 0.42 * pitch)
        half = 0.48 * pitch / radius
        profile = [
            (-half, 0.3, SHADE), (0.22 - half, 0.72, HULL), (0.7 - half, 1, HULL),
            (-0.25, 1, ACCENT), (0.25, 1, HULL), (half - 0.7, 1, HULL), (half - 0.22, 0.72, SHADE),
            (half, 0.3, DARK),
        ]  # fmt: skip
        width, _, z = self.hull.at((start + 0.23) / 2)
        x = 0.5 * min(width, 0.05) + 1.02 * radius
        levels = (-1.04 * radius, 1.04 * radius) if wish[7] > -0.3 else (0.0,)
        racks = kit.block(x + 0.3 * radius, 0.008, levels[-1] + 0.5 * radius, DARK)
        self.parts += [
            racks.moved([(0, y, z) for y in ys]),
            kit.turned(profile, radius, self.sides)
            .moved([(x, y, z + level) for y in ys for level in levels])
            .paired(),
        ]

    def _pod(self) -> None:
        """On one side only, with a dish on it."""
        wish = self.answers.about(_POD)
        y, size = -0.15 + 0.15 * wish[0], 0.012 + 0.25 * self.genes.grain
        width, height, z = self.hull.at(y)
        pod, body = self.hulls.mass(_POD, y - 0.13, y + 0.1, (size, size), 2, (0.4, 0.5), play=0.2)
        _, tall, level = body.at(y)
        x, z = math.copysign(width + size + 0.05, wish[1]), z + 0.3 * height
        dish = kit.turned(_DISH, 1.3 * size, self.sides)
        self.parts += [
            kit.block(abs(x) / 2, 0.03, 0.35 * min(size, height), DARK).moved((x / 2, y, z)),
            pod.moved((x, 0, z - level))._replace(plated=False),
            dish.moved((x, y, z + tall + 0.3 * size), kit.UPRIGHT @ rotation(0, 0.5)),
        ]

    def _best_spots(
        self, surface: BuiltFaces, topic: int, radius: float, count: int, side: int = 1
    ) -> Array:
        """Level places with room for this radius, which the network likes best."""
        x, y = (
            each.ravel()
            for each in np.meshgrid(
                [0, 0.03, 0.055, 0.085, 0.12, 0.17], np.linspace(-0.38, 0.36, 17)
            )
        )
        spots = np.column_stack([x, y])[(x == 0) | (x > 1.5 * radius)]
        around = np.array([[1e-4, 0], [0.7, 0], [1e-4, -2.2], [1e-4, 0.8]]) * radius
        points, levelness = surface.landings((spots + around[:, np.newaxis]).reshape(-1, 2), side)
        heights = points[:, 2].reshape(4, -1) * side
        is_fit = (levelness[: len(spots)] > 0.85) & (
            (heights - heights[0]).max(axis=0) < 0.5 * radius
        )
        is_fit &= (heights - heights[0])[[1, 3]].min(axis=0) > -0.7 * radius
        liking = self.answers.along(topic, spots[:, 1] + 0.5)[1 + side] - 3 * spots[:, 0]
        chosen: list[Array] = []
        for at in np.flatnonzero(is_fit)[np.argsort(-liking[is_fit], kind="stable")]:
            if len(chosen) < count and all(
                np.abs(spots[at] - each[:2]).max() > 3.4 * radius for each in chosen
            ):
                chosen.append(np.array([*spots[at], heights[0, at] * side]))
        return np.array(chosen).reshape(-1, 3)

    def _turrets(self, surface: BuiltFaces) -> None:
        size = 0.008 + 0.2 * self.genes.grain
        count = max(round(self.genes.armament * 0.32 / self.genes.grain), 1)
        base = kit.turned(
            ((-1, 0.95, DARK), (0.22, 0.95, DARK), (0.3, 0.7, DARK), (0.5, 0.7, DARK)),
            size,
            min(self.sides, 12),
        )
        housing = kit.octagons(
            np.array(
                [
                    (-1, 0.6, 0.2, 0.6),
                    (-0.4, 0.9, 0.36, 0.72),
                    (0.8, 0.9, 0.36, 0.72),
                    (1.1, 0.7, 0.24, 0.7),
                ]
            )
            * size,
            0.6,
            0.2,
        )
        barrel = kit.turned(
            ((-3, 0.13, DARK), (-1.6, 0.11, DARK), (-1.5, 0.19, DARK), (0, 0.19, DARK)), size, 6
        )
        pieces = [
            base.moved((0, 0, 0), kit.UPRIGHT),
            kit.part(housing, [SHADE, HULL, ACCENT], edges=Edges.PLAIN),
            barrel.moved(
                [(side * 0.32 * size, 0, 0.62 * size) for side in (-1, 1)], rotation(0, -0.08)
            ),
        ]
        for side, wanted in ((1, count), (-1, count // 3)):
            spots = self._best_spots(surface, _TURRETS, size, wanted, side)
            for piece in pieces if len(spots) else ():
                self.parts += piece.moved((0, 0, 0), rotation(1, (side < 0) * math.pi)).placed(
                    spots
                )

    def _antennae(self, surface: BuiltFaces) -> None:
        """A cluster on the highest place."""
        wish = self.answers.about(_ANTENNAE)
        ys = np.linspace(-0.4, 0.4, 65)
        points, levelness = surface.landings(np.column_stack([np.full(len(ys), 1e-4), ys]))
        heights = np.where(levelness > 0.7, points[:, 2] + 0.02 * ys, -9)
        best = int(heights.argmax())
        for number, at in enumerate(range(best, max(best - 3, -1), -1)):
            if heights[at] > max(heights[best] - 0.04, -9):
                size = (0.0075 - 0.0018 * number) * math.exp(0.3 * wish[number])
                self.parts.append(
                    kit.turned(_MAST, size, 6).moved(points[at] * (0, 1, 1), kit.UPRIGHT)
                )
