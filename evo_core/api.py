"""The functions that scripts call."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Rng
from .errors import blame
from .evolution.breeding import breed, draw
from .formats import formula
from .formats.genome_file import load as load
from .formats.genome_file import save as save
from .genes import DEFAULT_TRIANGLES
from .geometry.model import Detail, Model
from .jobs import finish
from .kinds import DEFAULT_KIND
from .kinds.art import Art
from .kinds.base import Genome
from .kinds.models import get_model_kind
from .limits import MAX_SIDE, whole_number
from .rendering import render as render
from .rendering import render_maps as render_maps
from .steering import Steering

if TYPE_CHECKING:
    from .fitting.genome import Shapes

Seed = int | Rng | None


def parse_formula(text: str) -> Art:
    return Art(formula.parse(text))


def to_formula(genome: Art) -> str:
    return formula.write(genome.tree)


def random_genome(kind: str = DEFAULT_KIND, seed: Seed = None, **steering: Any) -> Genome:
    """A screened random genome. `steering` takes the fields of `Steering`."""
    return draw(kind, 1, np.random.default_rng(seed), Steering(**steering))[0]


def mate(first: Genome, second: Genome, seed: Seed = None, **steering: Any) -> Genome:
    """A screened child of two parents."""
    return breed([first, second], 1, np.random.default_rng(seed), Steering(**steering))[0]


def mutate(genome: Genome, seed: Seed = None, **steering: Any) -> Genome:
    """A screened variation of one parent."""
    return breed([genome], 1, np.random.default_rng(seed), Steering(**steering))[0]


def build_model(
    genome: Genome, triangles: int = DEFAULT_TRIANGLES, low_poly: bool = False
) -> Model:
    """A flower's, shirt's or ship's mesh, as arrays."""
    return get_model_kind(genome.kind).model(genome, Detail(triangles, low_poly))


def fit(
    image: ArrayLike,
    mask: ArrayLike | None = None,
    start: Genome | None = None,
    seed: Seed = None,
    threads: int | None = None,
    **options: Any,
) -> "Shapes":
    """Shapes that look like an array of display values. `options` takes `FitOptions`'s fields."""
    from .fitting import target
    from .fitting.evolution import Fit
    from .fitting.options import FitOptions
    from .kinds.shapes import as_fit

    earlier, weights = as_fit(start) if start else None, None
    settings = FitOptions(**(earlier.like() if earlier else {}) | options)
    photo = finish(target.of_array(np.asarray(image), settings.working_size))
    if mask is not None:
        with blame("mask"):
            weights = finish(target.of_array(np.asarray(mask), photo.same_size)).pixels
    rng = np.random.default_rng(seed)
    return finish(Fit(photo, settings, rng, weights, earlier, threads).steps())


def to_svg(genome: Genome, size: int | None = None) -> str:
    """A fit as SVG text. `size` is its longer side, by default the photo's."""
    from .formats import svg
    from .kinds.shapes import as_fit

    shapes = as_fit(genome)
    longer = None if size is None else whole_number(size, "size", 1, MAX_SIDE)
    return svg.write(shapes, shapes.size(longer))
