"""Wings, fins, and what they carry."""

import math

import numpy as np

from ...geometry.model import Array, rotation
from . import kit
from .genome import Answers, Ship
from .hulls import Body, engine
from .kit import ACCENT, DARK, HULL, SHADE, Part

_PLAN, _PLACE, _SECOND, _CANARDS, _FINS, _NACELLES, _RADIATORS, _RING, _TIPS = range(9)

_GUN = (
    (-9, 0.3, DARK), (-8, 0.42, DARK), (-7.8, 0.26, DARK), (-3.4, 0.3, DARK), (-3.2, 0.62, DARK),
    (-1.4, 0.62, SHADE), (-0.6, 1, HULL), (2.4, 1, ACCENT), (3.4, 1, DARK), (4.4, 0.55, DARK),
)  # fmt: skip


class WingBuilder:
    def __init__(self, ship: Ship, hull: Body, sides: int) -> None:
        self.ship, self.genes, self.hull, self.sides = ship, ship.wings, hull, sides
        self.answers = Answers(ship.wings.network)
        self.parts: list[Part] = []
        wanted = self.genes.parts
        if "wings" in wanted:
            self._wings("second_wings" in wanted)
        for name, grow in (
            ("canards", self._canards), ("fins", self._fins), ("radiators", self._radiators),
            ("ring", self._ring),
        ):  # fmt: skip
            if name in wanted:
                grow()

    def _blade(
        self, plan: Array, thickness: float, roll: float, root: Array, plated: bool = True
    ) -> Array:
        """Add one from the rows that `kit.blade` takes. Gives the rows as they then lie."""
        paints = np.full((len(plan) - 1, 8), HULL)
        paints[:, kit.TRAILING] = SHADE
        stripes, wish = self.ship.livery.stripes, self.answers.about(_TIPS)
        if wish[0] > 0.9 - 2.2 * stripes:
            paints[-1] = ACCENT
        if wish[1] > 0.7 - 1.4 * stripes:
            paints[:-1, kit.LEADING] = ACCENT
        turn = rotation(1, -roll)
        blade = kit.part(kit.blade(plan, thickness), paints, (DARK, DARK), plated=plated).moved(
            root, turn
        )
        # A fin on the middle line needs no mirror image.
        self.parts.append(blade if root[0] == 0 and roll == math.pi / 2 else blade.paired())
        shift = (self.parts[-1].rings - blade.rings)[0, 0, 0]
        return np.column_stack([plan[:, :3] @ turn + root + shift, plan[:, 3]])

    def _plan(
        self, topic: int, buried: float, span: float, chord: float, sweep: float, bend: float = 0.5
    ) -> Array:
        """Three panels beyond the hull, each with its own taper, sweep and bend."""
        taper, lean, rise, length = self.answers.along(topic, np.array([0.1, 0.5, 0.9]))
        steps = np.exp(0.5 * length) * (1, 1.1, 0.7)
        steps *= span / steps.sum()
        steps[0] += buried
        chords = chord * np.cumprod(np.concatenate([[1], 0.7 * np.exp(0.38 * taper)]))
        middles = np.concatenate([[0], np.cumsum(steps * (sweep + 0.55 * lean))])
        rises = np.concatenate([[0, 0], np.cumsum(steps[1:] * bend * rise[1:])])
        return np.column_stack(
            [np.concatenate([[0], np.cumsum(steps)]), middles - chords / 2, rises, chords]
        )

    def _wings(self, doubled: bool) -> None:
        genes, wish = self.genes, self.answers.about(_PLACE)
        chord = min(genes.chord * math.exp(0.3 * wish[0]), 0.6)
        span = genes.span * math.exp(0.4 * wish[1])
        y = min(0.19 + 0.17 * wish[2], 0.41 - chord / 2)
        width, height, z = self.hull.at(y)
        sweep = genes.sweep + 0.3 * wish[3]
        # Wings that reach far ahead or far behind would give the ship a second nose.
        sweep = min(max(sweep, -(y + 0.02) / (span + width)), (0.56 - y) / (span + 0.5 * width))
        plan = self._plan(_PLAN, 0.7 * width, span, chord, sweep, 0.2 if doubled else 0.75)
        thickness = min(0.115 + 0.012 / span, 1.1 * height / chord)
        rolls = [0.33 * wish[4] - 0.08]
        if doubled:
            rolls = [-0.36 - 0.14 * wish[4], 0.36 + 0.14 * wish[5]]
        for number, roll in enumerate(rolls):
            scale = 1 - number * max(0.5 * wish[6], 0)
            root = np.array(
                [0.3 * width, y, z + height * (0.25 * wish[7] * (not doubled) + 0.5 * roll)]
            )
            rows = self._blade(plan * (scale, scale, 1 - 2 * number, scale), thickness, roll, root)
            self._load(rows, doubled)

    def _load(self, rows: Array, doubled: bool) -> None:
        """Nacelles, guns and winglets."""
        wish, wanted, tip = self.answers.about(_NACELLES), self.genes.parts, rows[-1]
        is_tip_free = True
        if "nacelles" in wanted:
            place = min(
                max(1.9 + 1.9 * wish[0] - 0.7 * doubled + 0.14 / self.genes.span - 0.5, 0.85), 3
            )
            x, y, z, chord = (float(np.interp(place, range(4), column)) for column in rows.T)
            radius = self.genes.engine_size * math.exp(0.25 * wish[1]) * (0.75 if doubled else 1)
            length = max(0.95 * chord, radius * (5.5 + 2 * wish[2]))
            middle = min(y + chord / 2, 0.5 - 0.45 * length)
            spot = (
                max(x, 1.1 * radius),
                max(middle, y + 0.3 * chord - 0.4 * length),
                z + 0.4 * radius * wish[3],
            )
            self.parts += [
                each.moved(spot).paired() for each in self._nacelle(radius, length / radius / 2)
            ]
            is_tip_free = place < 2.6
        if is_tip_free and "winglets" in wanted and not doubled:
            plan = self._plan(_TIPS, 0, 0.05 + 0.16 * self.genes.span, 1.15 * tip[3], 0.7, 0)
            root = tip[:3] + 0.1 * (rows[2] - tip)[:3] + (0, tip[3] / 2, 0)
            for roll in (1.2, -1.2)[int(wish[4] > 0.35) : 1 + int(wish[4] > -0.2)]:
                self._blade(plan * (1, 1, 1, 1 - 0.06 * (roll < 0)), 0.1, roll, root, plated=False)
        elif "guns" in self.ship.fittings.parts:
            at = tip if is_tip_free else (rows[1] + rows[2]) / 2
            size = min(max(0.14 * at[3], 0.011), 0.017)
            gun = kit.turned(_GUN, size, min(self.sides, 8))
            self.parts.append(gun.moved(at[:3] + (0, min(0.35 * at[3], 2.5 * size), 0)).paired())

    def _nacelle(self, radius: float, half: float) -> list[Part]:
        profile = (
            (0.1 - half, 0.12, DARK), (0.6 - half, 0.4, DARK), (0.6 - half, 0.66, DARK),
            (-half, 0.76, SHADE), (0.1 - half, 0.9, ACCENT), (0.9 - half, 1.05, HULL),
            (0.2 * half, 1.05, DARK), (0.2 * half + 0.08, 0.9, DARK),
            (0.2 * half + 0.35, 0.9, DARK), (0.2 * half + 0.43, 1.05, HULL), (half, 0.98, DARK),
        )  # fmt: skip
        pod = kit.turned(profile, radius, self.sides, boxy=self.ship.hull.roundness < 0.5)
        return [pod, engine(self.ship, 0.88 * radius, self.sides).moved((0, half * radius, 0))]

    def _canards(self) -> None:
        wish = self.answers.about(_CANARDS)
        y = -0.24 + 0.08 * wish[0]
        width, height, z = self.hull.at(y)
        plan = self._plan(_CANARDS, 0.7 * width, 0.075 * math.exp(0.4 * wish[1]), 0.13, 0.6, 0.2)
        self._blade(
            plan,
            min(0.1, 8 * height),
            0.3 * wish[2] - 0.1,
            np.array([0.3 * width, y, z]),
            plated=False,
        )

    def _fins(self) -> None:
        wish = self.answers.about(_FINS)
        chord = min(0.6 * self.genes.chord, 0.2) * math.exp(0.25 * wish[0]) + 0.05
        y = 0.39 - chord / 2
        width, height, z = self.hull.at(y)
        span = (0.06 + 0.2 * self.genes.span) * math.exp(0.4 * wish[1])
        plan = self._plan(_FINS, 0.8 * height, span, chord, 0.55, 0)
        if wish[2] < -0.25:
            self._blade(plan, 0.08, math.pi / 2, np.array([0, y, z + 0.2 * height]), plated=False)
        else:
            self._blade(
                plan,
                0.08,
                1.2 - 0.3 * wish[2],
                np.array([0.45 * width, y, z + 0.1 * height]),
                plated=False,
            )
        if wish[3] > 0.35:
            self._blade(
                plan * (0.75, 0.8, 1, 0.8),
                0.08,
                -1.1,
                np.array([0.4 * width, y, z - 0.1 * height]),
                plated=False,
            )

    def _radiators(self) -> None:
        wish = self.answers.about(_RADIATORS)
        span, chord = 0.12 * math.exp(0.4 * wish[0]), 0.05
        for number in range(2 + (wish[1] > 0)):
            y = 0.34 - 0.058 * number
            width, _, z = self.hull.at(y)
            reach = self.hull.at(0.3)[0] + span * (1 - 0.15 * number)
            plan = np.array(
                [[0, 0, 0, chord], [reach - 0.014, 0.03, 0, chord], [reach, 0.04, 0, 0.8 * chord]]
            )
            paints = np.full((2, 8), [[SHADE], [ACCENT]])
            paints[0, kit.FLAT] = DARK
            for roll in (0.65, -0.65) if wish[2] > -0.1 else (0.25 * wish[3],):
                panel = kit.part(kit.blade(plan, 0.12), paints)
                self.parts.append(
                    panel.moved((0.25 * width, y - chord / 2, z), rotation(1, -roll)).paired()
                )

    def _ring(self) -> None:
        """Two half hoops on spokes."""
        wish = self.answers.about(_RING)
        y = 0.2 + 0.1 * wish[0]
        width, height, z = self.hull.at(y)
        radius = math.hypot(width, height) + 0.07 * math.exp(0.3 * wish[1])
        arc = np.linspace(-1, 1, 7) * (1.05 + 0.3 * wish[2])
        section = kit.blade(np.array([[0, -0.055, radius, 0.11]]), 0.2)[0]
        hoop = kit.part(
            section @ rotation(1, math.pi / 2 - arc),
            [ACCENT, HULL, HULL, HULL, HULL, ACCENT],
            (DARK, DARK),
        )
        self.parts += [
            kit.block(radius, 0.034, 0.012, SHADE).moved((0, y, z)),
            hoop.moved((0, y, z)).paired(),
        ]
