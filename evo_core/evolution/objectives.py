"""What a search rewards. Every objective gives a cost: 0 is perfect, and about 1 is unrelated."""

import hashlib
import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..color.grading import FROM_DISPLAY, Correction, Grade
from ..jobs import Job, Result, finish, map_in_steps
from ..kinds.base import Genome, Kind, Look
from ..steering import Steering
from ..support.arrays import Floats, Rng
from ..support.errors import InputError
from . import texture
from .breeding import NEAR_DUPLICATE
from .engine import Scores

# Short, because the window waits for the step that is under way.
STEP_SECONDS = 0.02
_ZOOMS = (1.0, 0.5, 0.7, 1.4, 2.0)


@runtime_checkable
class Tunable(Protocol):
    """What a kind may offer besides `mutate`, to be searched faster. Both respect locks."""

    def tune(self, genome: Any, rng: Rng, steering: Steering) -> Any:
        """One small, aimed change."""

    def corrected(self, genome: Any, correction: Correction, steering: Steering) -> Any:
        """Changed so that its picture changes as the correction says, as nearly as it can."""


@dataclass(frozen=True, eq=False)
class Trial:
    genome: Genome
    cost: float
    # How alike two trials are is measured on this.
    look: Look
    # The cost without faults that a child easily loses, such as wrong colors.
    promise: float = math.inf
    # What would bring it nearer the goal, and the cost that might then be left.
    correction: Correction | None = None
    corrected_cost: float = math.inf
    # The number of the random or given genome that it descends from.
    ancestor: int = 0


class Looks:
    """Many looks, to measure distances to all of them at once."""

    def __init__(self, looks: Sequence[Look]) -> None:
        self._features = np.array([look.features for look in looks], np.float64)
        self._squares = np.einsum("ij,ij->i", self._features, self._features)
        self._contrasts = np.array([look.contrast for look in looks])

    def distances(self, look: Look) -> Scores:
        """As `Look.distance` gives them."""
        other = look.features.astype(np.float64)
        # Not a matrix product, whose library would start threads of its own.
        products = np.einsum("ij,j->i", self._features, other)
        squares = self._squares - 2 * products + np.einsum("j,j", other, other)
        apart = np.sqrt(np.maximum(squares, 0))
        return np.asarray(apart / (np.hypot(self._contrasts, look.contrast) + 1e-6))


class Objective(ABC):
    # How far apart the results should be.
    spacing = 0.5
    # What a result costs extra for each better one with the same ancestor.
    rivalry = 0.03
    # Multiplies that cost within the population. The higher, the more families survive.
    sibling_rivalry = 0.15
    # The shares of children that are tuned, where the kind can, and that are random newcomers.
    tuning = 0.5
    newcomers = 0.03
    # The share of a run that is spent on random genomes, to find where to start.
    scouting = 0.1
    # Genomes that a search should start from, besides those that it is given.
    founders: Sequence[Genome] = ()
    # Whether the places that a run has been to count against trials until its end.
    remembers = False

    @property
    def description(self) -> dict[str, object]:
        """What it aims for, beyond the genomes that a search starts from."""
        return {}

    @abstractmethod
    def prepare(self, kind: Kind[Any], steering: Steering, threads: int | None) -> Job[None]:
        """The slow part of setting up, which comes before any appraisal."""

    @abstractmethod
    def appraise(self, kind: Kind[Any], genome: Genome) -> Trial:
        """Runs on any thread."""

    def crowded(self, costs: Scores, room: Scores) -> Scores:
        """The costs of trials that are only `room` away from one that is already chosen."""
        return np.asarray(costs + 10 * np.maximum(1 - room / self.spacing, 0))


def _flaw_cost(look: Look, tolerance: float = 1.0) -> float:
    return math.log(max(min(look.flaw, 1e3) / tolerance, 1))


def _survey(
    kind: Kind[Any],
    steering: Steering,
    measure: Callable[[Genome], Result],
    count: int,
    threads: int | None,
) -> Job[list[Result]]:
    """Measure the same random genomes every time, to learn what is usual for the kind."""

    def measured(seed: int) -> Result:
        return measure(kind.random(np.random.default_rng(seed), steering))

    return map_in_steps(measured, range(count), threads, STEP_SECONDS)


class Match(Objective):
    rivalry = 0.005
    tuning = 0.85
    scouting = 0.2

    def __init__(self, photo: NDArray[Any]) -> None:
        """`photo` is display RGB or RGBA with row 0 on top. Its middle square counts."""
        if photo.ndim != 3 or photo.shape[2] not in (3, 4) or not photo.size:
            raise InputError(f"a photo is an array of (H, W, 3 or 4), not {photo.shape}")
        if photo.dtype.kind == "u":
            photo = photo / np.float32(np.iinfo(photo.dtype).max)
        self.photo, square = photo, _sampled(photo, 1.0)
        weights = square[..., 3:]
        if not weights.any():
            raise InputError("the middle of the photo is wholly transparent")
        mean = (square[..., :3] * weights).sum(axis=(0, 1)) / weights.sum()
        self._backdrop = mean.astype(np.float32)

    @property
    def description(self) -> dict[str, object]:
        return {"target": hashlib.sha256(self.photo.tobytes()).hexdigest()[:16]}

    def prepare(self, kind: Kind[Any], steering: Steering, threads: int | None) -> Job[None]:
        """A pattern that is like the photo turned or enlarged is one correction from a match."""
        self._framings = [(turn, zoom) for zoom in _ZOOMS for turn in (False, True)]
        goals = []
        for turn, zoom in self._framings:
            square = _sampled(self.photo, zoom)
            goals.append(texture.measure(square.swapaxes(0, 1) if turn else square, self._backdrop))
            yield 1.0
        self._goal, self._patterns = goals[0], np.array([goal.pattern for goal in goals])
        self._can_correct = isinstance(kind, Tunable)

    def appraise(self, kind: Kind[Any], genome: Genome) -> Trial:
        picture = finish(kind.picture(genome, texture.SIDE, texture.SIDE, 1, 1))
        found, goal = texture.measure(picture, self._backdrop), self._goal
        errors = self._errors(found)
        cost = float(np.linalg.norm(errors))
        # Two matches that have nothing else in common err in different ways.
        look = Look(errors, max(cost, 0.35), 0.0)
        if not self._can_correct:
            return Trial(genome, cost, look)
        framed = np.linalg.norm(self._patterns - found.pattern, axis=1)
        turn, zoom = self._framings[int(framed.argmin())]
        correction = Correction(Grade(found.tones, goal.tones), turn, 1 / zoom)
        return Trial(genome, cost, look, float(framed[0]), correction, float(framed.min()))

    def distance(self, picture: Floats) -> float:
        """From the photo to any other picture."""
        found = texture.measure(_sampled(picture, 1.0), self._backdrop)
        return float(np.linalg.norm(self._errors(found)))

    def _errors(self, found: texture.TextureStatistics) -> Floats:
        return np.concatenate([found.pattern - self._goal.pattern, found.color - self._goal.color])


def _sampled(photo: Floats, zoom: float) -> Floats:
    """Each pixel is the mean of its own middle, which is about as sharp as one sample of a genome.

    The photo is mirrored beyond its borders.
    """
    pixel = min(photo.shape[:2]) / zoom / texture.SIDE
    centers = (np.arange(texture.SIDE) + 0.5 - texture.SIDE / 2) * pixel
    taps = max(math.ceil(pixel / 2), 2)
    offsets = ((np.arange(taps) + 0.5) / taps - 0.5) * (pixel / 2)
    for axis, length in enumerate(photo.shape[:2]):
        places = np.floor(centers[:, np.newaxis] + offsets + length / 2).astype(int) % (2 * length)
        photo = photo.take(np.minimum(places, 2 * length - 1 - places), axis).mean(axis=axis + 1)
    square = np.ones((texture.SIDE, texture.SIDE, 4), np.float32)
    square[..., : photo.shape[2]] = np.nan_to_num(photo).clip(0, 1)
    return square


class Explore(Objective):
    """Away from what was seen, and from each other, by new blends of the kind's usual traits.

    Distance alone would reward whatever is most garish, so no trait counts beyond its usual range.
    """

    rivalry = 0.015
    sibling_rivalry = 0.6
    tuning = 0.3
    newcomers = 0.15
    remembers = True
    _SAMPLE = 100

    def __init__(self, seen: Sequence[Genome]) -> None:
        if not seen:
            raise InputError("exploring needs at least one genome to move away from")
        self._seen = list(dict.fromkeys(seen))

    def prepare(self, kind: Kind[Any], steering: Steering, threads: int | None) -> Job[None]:
        usual = yield from _survey(kind, steering, kind.look, self._SAMPLE, threads)
        ranked = np.sort([look.features for look in usual], axis=0)
        self._least, self._low, self._high, self._most = ranked[[0, 6, -7, -1]]
        self._contrast = float(np.median([look.contrast for look in usual]))
        seen = yield from map_in_steps(kind.look, self._seen, threads, STEP_SECONDS)
        self._looks = Looks([self._tamed(look) for look in seen])

    def _tamed(self, look: Look) -> Look:
        features = look.features.clip(self._low, self._high)
        return Look(features, max(look.contrast, self._contrast), look.flaw)

    def appraise(self, kind: Kind[Any], genome: Genome) -> Trial:
        look = kind.look(genome)
        excess = look.features - look.features.clip(self._least, self._most)
        oddity = float(np.linalg.norm(excess)) / (self._contrast + 1e-6)
        look = self._tamed(look)
        novelty = float(self._looks.distances(look).min())
        return Trial(genome, 1 / (novelty + 0.05) + oddity + 3 * _flaw_cost(look, 0.9), look)

    def crowded(self, costs: Scores, room: Scores) -> Scores:
        return np.maximum(costs, 1 / (room + 0.05))


class Similar(Objective):
    """Near one that was liked, and leaning toward others, but never a copy."""

    rivalry = 0.008
    tuning = 0.4
    scouting = 0.0
    # Weights of the nearest three liked genomes. Equal ones would favor a bland average.
    _WEIGHTS = np.array([1, 0.15, 0.05])

    def __init__(self, liked: Sequence[Genome]) -> None:
        if not liked:
            raise InputError("there is no genome to be like; pin or pick one first")
        self.founders = list(dict.fromkeys(liked))

    def prepare(self, kind: Kind[Any], steering: Steering, threads: int | None) -> Job[None]:
        looks = yield from map_in_steps(kind.look, self.founders, threads, STEP_SECONDS)
        self._looks = Looks(looks)
        # A candidate may be as plain or as busy as those that the artist liked.
        self._tolerance = max(1.0, *(min(look.flaw, 3.0) for look in looks))
        self.spacing = NEAR_DUPLICATE * (0.8 + 1.2 * steering.variation)

    def appraise(self, kind: Kind[Any], genome: Genome) -> Trial:
        look = kind.look(genome)
        nearest = np.sort(self._looks.distances(look))[: len(self._WEIGHTS)]
        weights = self._WEIGHTS[: len(nearest)]
        cost = float(weights @ nearest / weights.sum())
        copying = 3 * max(1 - nearest[0] / self.spacing, 0)
        cost += _flaw_cost(look, self._tolerance)
        return Trial(genome, cost + copying, look, promise=cost)


class Complexity(Objective):
    """On a scale of the kind's own, where a half is usual and either end is rare."""

    spacing = 0.65
    rivalry = 0.02
    sibling_rivalry = 2.0
    tuning = 0.9
    scouting = 0.15
    _SAMPLE = 60

    def __init__(self, wanted: float) -> None:
        if not 0 <= wanted <= 1:
            raise InputError(f"complexity must be from 0 to 1, not {wanted}")
        self.wanted = wanted

    @property
    def description(self) -> dict[str, object]:
        return {"complexity": self.wanted}

    def prepare(self, kind: Kind[Any], steering: Steering, threads: int | None) -> Job[None]:
        usual = yield from _survey(
            kind, steering, partial(zipped_size, kind), self._SAMPLE, threads
        )
        low, self._middle, high = np.percentile(usual, [5, 50, 95]).tolist()
        below = min(1.5 * (self._middle - low), self._middle - 0.4 * low)
        self._spans = max(below, 1.0), max(1.5 * (high - self._middle), 1.0)

    def measure(self, kind: Kind[Any], genome: Genome) -> float:
        excess = zipped_size(kind, genome) - self._middle
        return float(0.5 + 0.5 * excess / self._spans[excess > 0])

    def appraise(self, kind: Kind[Any], genome: Genome) -> Trial:
        look = kind.look(genome)
        miss = abs(self.measure(kind, genome) - self.wanted)
        return Trial(genome, 3 * miss + _flaw_cost(look), look)


def zipped_size(kind: Kind[Any], genome: Genome) -> int:
    """The bytes that zlib needs for a small picture."""
    picture = finish(kind.picture(genome, 56, 56, 1, 1))
    light = (picture[..., :3] * FROM_DISPLAY[0]).sum(axis=2) * picture[..., 3]
    # What neighbors do not predict, as in a lossy file: gradients are simple, in any direction.
    middle = light[1:-1, 1:-1]
    surprise = 4 * middle - light[:-2, 1:-1] - light[2:, 1:-1] - light[1:-1, :-2] - light[1:-1, 2:]
    return len(zlib.compress(np.rint(surprise * 6).astype(np.int8).tobytes(), 1))
