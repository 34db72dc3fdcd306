"""An experiment's curves, its population's genomes, and its maze."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..evolution import charts
from ..evolution.charts import BLUE, GREEN, INK, ORANGE, Canvas, Chart
from ..support.arrays import Floats
from ..support.rgb import Rgb
from . import maze
from .experiment import Experiment
from .parameters import SCENARIOS
from .scenarios import Labyrinth

_PHEROMONE = (0.55, 0.2, 0.5)
_ZERO = (0.04, 0.04, 0.05)


def painters(experiment: Experiment, until: int = 1) -> dict[str, Callable[[Canvas], Floats]]:
    """By the picture's name. Curves leave room for the years `until` the end of the run."""
    scenario, rows = experiment.scenario, charts.thinned(experiment.history)
    title = f"{SCENARIOS[experiment.setup.scenario]}: {scenario.score_label}"
    scores = Chart(title, "Year", ("best", "mean"), rows[:, :3], until)
    names, traits = experiment.columns[3:], np.delete(rows, [1, 2], axis=1)
    genes = Chart("Population mean, in %", "Year", names, traits, until, (0, 100))
    found: dict[str, Callable[[Canvas], Floats]] = {
        "scores": partial(charts.draw, chart=scores),
        "genes": partial(charts.draw, chart=genes),
        "genomes": partial(_genomes, experiment),
    }
    if isinstance(scenario, Labyrinth):
        found["maze"] = partial(_maze, experiment, scenario)
    return found


def _genomes(experiment: Experiment, canvas: Canvas) -> Floats:
    """A row for each individual, group by group, with the best of each on top."""
    size, population, dna = canvas.text_size, experiment.population, experiment.dna
    canvas.text(f"{len(dna):,} genomes of {dna.shape[1]:,} bits", 0.5 * size, size)
    groups = len(np.unique(population.groups))
    note = f"Ones are lit; {groups:,} groups" if groups > 1 else "Ones are lit; best on top"
    canvas.text(note, 0.5 * size, 2.3 * size, charts.FAINT_INK)
    area = canvas.pixels[round(3.3 * size) : -size // 2, size // 2 : -size // 2, :3]
    if len(dna):
        order = np.lexsort((-population.scores, population.groups))
        rows = order[np.arange(len(area)) * len(dna) // len(area)]
        columns = np.arange(area.shape[1]) * dna.shape[1] // area.shape[1]
        turns = np.unique(population.groups[rows], return_inverse=True)[1] % 3
        inks = np.array([_ZERO, ORANGE, BLUE, GREEN], np.float32)
        area[:] = inks[dna[np.ix_(rows, columns)] * (1 + turns[:, np.newaxis])]
    return canvas.pixels


def _maze(experiment: Experiment, scenario: Labyrinth, canvas: Canvas) -> Floats:
    size = canvas.text_size
    side = int(min(0.9 * canvas.width, canvas.height - 4 * size) / maze.SIDE)
    left, top = (canvas.width - side * maze.SIDE) // 2, round(3.4 * size)

    def center(cell: int) -> tuple[float, float]:
        return left + (cell % maze.SIDE + 0.5) * side, top + (cell // maze.SIDE + 0.5) * side

    strongest = max(int(scenario.pheromone.max()), 1)
    for cell, amount in enumerate(scenario.pheromone.tolist()):
        x, y = center(cell)
        color = _mixed(charts.PAPER, _PHEROMONE, (amount / strongest) ** 0.6)
        canvas.box(x - side / 2, y - side / 2, x + side / 2, y + side / 2, color)
    half = max(round(side / 24), 1)
    for cell, move in np.argwhere(maze.NEIGHBORS == maze.WALL).tolist():
        (down, right), (x, y) = maze.MOVES[move], center(cell)
        x, y = x + right * side / 2, y + down * side / 2
        wide, high = half + abs(down) * side / 2, half + abs(right) * side / 2
        canvas.box(x - wide, y - high, x + wide, y + high, INK)
    for cell in np.argwhere(maze.NEIGHBORS == maze.OUTSIDE)[:, 0].tolist():
        x, y = center(cell)
        xs, ys = x + side * np.array([0.55, 0.8, 0.55]), y + side * np.array([-0.22, 0, 0.22])
        canvas.line(xs, ys, GREEN, side / 9)

    title = "No robot is left"
    if not experiment.is_extinct:
        trail = scenario.trails[experiment.population.scores.argmax()]
        cells = [maze.ENTRANCE, *trail[trail != maze.OUTSIDE].tolist()]
        points = [center(cell) for cell in cells]
        title = "The best robot finds no exit"
        if trail[-1] == maze.OUTSIDE:
            points.append((points[-1][0] + 0.6 * side, points[-1][1]))
            title = f"The best robot exits in {len(cells)} moves"
        xs, ys = np.array(points).T
        canvas.line(xs, ys, ORANGE, side / 6)
        canvas.line(xs[:1], ys[:1], ORANGE, side / 2)
    canvas.text(title, 0.5 * size, size)
    canvas.legend({"path": ORANGE, "pheromone": _PHEROMONE, "exit": GREEN}, 2.3 * size)
    return canvas.pixels


def _mixed(first: Rgb, second: Rgb, share: float) -> Rgb:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue
