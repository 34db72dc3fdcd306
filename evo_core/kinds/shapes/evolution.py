"""The engine: grow a picture of shapes, then anneal it while new shapes replace the weakest."""

import math
import time
from collections.abc import Callable

import numpy as np

from ...jobs import Job, stage, thread_count
from ...support.arrays import Floats, Rng
from ...support.errors import InputError
from . import drawing, islands, search
from .canvas import compose, new_canvas, squared_errors
from .genome import Shapes
from .options import EFFORTS, FORMS, FitOptions
from .outlines import COLUMNS, GAIN
from .target import Target, background_for, on_canvas, weights_for

_GROWTH = 4 / 3
_MUTATIONS = 160
# Annealing starts at this share of the squared error for each shape. Triple it, and pictures blur.
_TEMPERATURE = 0.06
# How much of the annealing is still to come: while growing, and when fine work takes over.
_WHILE_GROWING, _FINISHING = 0.3, 0.15
# At first, the share of the shapes that make way for new ones, every third generation.
_TURNOVER = 0.06
_COARSE_ROWS = 24.0
# The first and the least opacity of a shape, when opacity evolves.
_FIRST_OPACITY, _FAINTEST = 0.7, 0.08
# A child this much worse than one island means that several corrected the same error.
_CLASH = 1.04
# What rounding to 8 bits can leave.
_EXACT = 0.5


class Fit:
    """Run `steps`, and read `best` and `error` between any two of them."""

    def __init__(
        self,
        target: Target,
        options: FitOptions,
        rng: Rng,
        mask: Floats | None = None,
        start: Shapes | None = None,
        threads: int | None = None,
    ) -> None:
        self.options, self._rng, self._threads = options, rng, thread_count(threads)
        self._effort = EFFORTS[options.effort]
        self._start = start or Shapes(target.width, target.height, background_for(target.pixels))
        _check_proportions(self._start, target)
        self._width, self._height = target.width, target.height
        self._ground = self._start.ground()
        self._photo = on_canvas(target.pixels, self._ground)
        weights = weights_for(self._photo, options.detail, mask)
        self._scale, across, down = self._start.units(*weights.shape[1::-1])
        self._canvases = [
            new_canvas(weights, across, down, int(seed))
            for seed in rng.integers(2**63, size=options.islands)
        ]
        self._forms = np.array([list(FORMS).index(form) for form in options.forms], np.int32)
        self._rules = search.MoveRules(
            opacity=_FIRST_OPACITY if options.alpha is None else options.alpha / 255,
            faintest=_FAINTEST if options.alpha is None else 0.0,
            corners=int(options.corners),
            population=int(options.population),
            trials=self._effort.trials,
            mutations=_MUTATIONS,
            top_bias=float(options.top_bias),
            temperature=0.0,
            rows=_COARSE_ROWS,
            reorders=True,
        )
        self._rows = self._best_rows = self._start.rows(self._scale)
        self._fitness = self._best_merit = math.inf
        self._done = self._began = 0.0
        self._is_at_bottom = False
        self._enough = max(options.error or 0.0, _EXACT)
        # Drawing the picture to measure it is slow, so that waits until `error` falls this low.
        self._promising = 1.3 * self._enough
        # The best's root mean square error from 0 to 255, as it is without anti-aliasing.
        self.error = math.inf

    def best(self) -> Shapes:
        return self._start.with_rows(self._best_rows, self._scale)

    def error_of(self, genome: Shapes) -> Job[float]:
        """That of its anti-aliased picture, at the photo's size or the smaller one in use."""
        rows, columns, _ = self._photo.shape
        photo = self._photo[:: max(rows // self._height, 1), :: max(columns // self._width, 1)]
        height, width, _ = photo.shape
        pixels = yield from drawing.stretched(genome, width, height, threads=self._threads)
        pixels[..., :3] *= pixels[..., 3:]
        pixels[..., 3] = 1 - pixels[..., 3]
        return self._as_error(float(np.square(pixels - photo).mean(dtype=np.float64)))

    def steps(self, is_stopped: Callable[[], bool] = lambda: False) -> Job[Shapes]:
        self._began = time.perf_counter()
        for _ in self._evolve():
            done = min(max(self._done, self._time_used()), 1.0)
            if self.error < self._promising:
                measured = yield from stage(self.error_of(self.best()), done, done)
                if measured <= self._enough:
                    break
                self._promising = self.error * self._enough / measured
            if self._time_used() >= 1 or is_stopped():
                break
            yield done
        return self.best()

    def _evolve(self) -> Job[None]:
        wanted, effort, inherited = self.options.shapes, self._effort, len(self._rows)
        self._compose()
        yield self._done
        while (excess := len(self._rows) - wanted) > 0:
            yield from self._generation(0.0)
            self._remove(min(excess, len(self._rows) // 8 + 1))
            self._compose()
            yield self._done
        growing = (effort.trials / 2 + 4 * effort.while_growing) * max(1 - inherited / wanted, 0)
        growing /= growing + effort.when_full
        while len(self._rows) < wanted:
            count = min(math.ceil(len(self._rows) * _GROWTH) + 4, wanted)
            for _ in self._grow(count):
                self._done = growing * len(self._rows) / wanted
                yield self._done
            is_stuck = len(self._rows) < count
            for _ in range(effort.while_growing):
                yield from self._generation(_WHILE_GROWING)
            if is_stuck:
                break
        # The full temperature would undo more of a finished fit than it could win back.
        yield from self._anneal(growing, 1 - 0.4 * min(inherited / wanted, 1))

    def _anneal(self, done: float, heat: float) -> Job[None]:
        generations, time_before = self._effort.when_full, min(self._time_used(), 0.99)
        for generation in range(generations if len(self._rows) else 0):
            # Where time is short, it cools faster.
            time_used = (self._time_used() - time_before) / (1 - time_before)
            left = max(1 - max((generation + 1) / generations, time_used), 0.0)
            self._done = 1 - left * (1 - done)
            if left > _FINISHING and generation % 3 == 1:
                self._remove(math.ceil(_TURNOVER * left * len(self._rows)))
                yield from self._grow(self.options.shapes)
            yield from self._generation(left * heat)

    def _remove(self, count: int) -> None:
        """The shapes that gain the least."""
        weakest = np.argsort(self._rows[:, GAIN], kind="stable")[:count]
        self._rows, self._is_at_bottom = np.delete(self._rows, weakest, axis=0), False

    def _grow(self, wanted: int) -> Job[None]:
        """Add shapes on top, until there are enough or no new one pays."""
        canvas, count, cost = self._canvases[0], len(self._rows), self.options.shape_cost / 100
        self._compose(on_top=True)
        yield self._done
        rows, is_fresh = np.concatenate([self._rows, np.zeros((wanted - count, COLUMNS))]), True
        while count < wanted:
            pixels = canvas.width * canvas.height / math.sqrt(count + 1)
            batch = islands.STEP / (4 * pixels + 10_000 * self._rules.trials)
            if self.error < 1.1 * self._promising or count < 16:
                # Near the goal, add few at a time, so as to stop at the fewest shapes.
                batch = min(batch, count / 32)
            end = min(count + int(batch) + 1, wanted)
            count = search.grow(
                canvas, rows[:end], count, is_fresh, self._forms, self._rules, self._fitness, cost
            )
            self._rows, is_fresh = rows[:count], False
            self._judge()
            yield self._done
            if count < end:
                return

    def _generation(self, heat: float) -> Job[None]:
        if not self._is_at_bottom:
            self._compose()
            yield self._done
        rules = self._rules._replace(
            temperature=_TEMPERATURE * heat**2 * self._fitness / max(len(self._rows), 20),
            rows=_COARSE_ROWS if heat > _FINISHING else math.inf,
        )
        found = yield from islands.evolve_apart(
            self._rows, self._canvases, rules, self._rng, self._threads
        )
        self._rows = islands.cross([rows for _, rows in found])
        self._compose()
        yield self._done
        fitness, fittest = min(found, key=lambda island: island[0])
        if self._fitness > fitness * _CLASH:
            self._rows = fittest
            self._compose()
            yield self._done

    def _compose(self, on_top: bool = False) -> None:
        compose(self._canvases[0], self._rows, self._photo, self._ground, on_top)
        self._is_at_bottom = not on_top
        self._judge()

    def _judge(self) -> None:
        """Measure the shapes on the first canvas, and remember them if they are the best yet."""
        self._fitness, squares = squared_errors(self._canvases[0])
        count = len(self._rows)
        merit = math.log(self._fitness + 1e-12) + count * math.log1p(self.options.shape_cost / 100)
        if count <= self.options.shapes and merit < self._best_merit:
            self._best_merit, self._best_rows = merit, self._rows
            self.error = self._as_error(squares / self._photo.size)

    def _as_error(self, mean_square: float) -> float:
        """On an opaque background, the fourth channel has no error and does not count."""
        return 255 * math.sqrt(mean_square * (1 if self._ground[3] else 4 / 3))

    def _time_used(self) -> float:
        if self.options.seconds is None:
            return 0.0
        return (time.perf_counter() - self._began) / max(self.options.seconds, 1e-9)


def _check_proportions(genome: Shapes, target: Target) -> None:
    scale = max(target.width, target.height) / max(genome.width, genome.height)
    misfit = abs(genome.width * scale - target.width) + abs(genome.height * scale - target.height)
    if misfit > 1 + scale + min(target.width, target.height) / 100:
        raise InputError(
            f"the fit was made from a {genome.width} x {genome.height} photo, and this one has "
            f"other proportions ({target.width} x {target.height})"
        )
