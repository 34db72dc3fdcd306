"""The one interface that the panel, history, zoo and batches are written against."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from ..catalog.output import Detail, Output
from ..catalog.projections import Traits
from ..field.graph import Value
from ..geometry.model import Model
from ..jobs import Job
from ..steering import Steering
from ..support.arrays import Floats, Rng
from ..support.errors import InputError
from ..surface import pbr, views
from ..surface.pbr import Channels, Sheet
from ..surface.views import View


class Genome(Protocol):
    """An immutable value that holds every number its look depends on."""

    kind: ClassVar[str]

    def __hash__(self) -> int: ...


G = TypeVar("G", bound=Genome)


@dataclass(frozen=True)
class Look:
    """A quick impression of a genome's picture, for screening."""

    features: Floats
    # How far the features would lie from those of an unrelated picture like this one.
    contrast: float
    # Below 1 is fit to show; above, it is too flat, too noisy or otherwise broken.
    flaw: float

    def distance(self, other: "Look") -> float:
        """0 for the same picture, and about 1 or more for unrelated ones."""
        apart = float(np.linalg.norm(self.features - other.features))
        return apart / (float(np.hypot(self.contrast, other.contrast)) + 1e-6)


class MapSet(NamedTuple):
    """The maps that are written for a genome."""

    names: Sequence[str] = ()
    size: tuple[int, int] = (0, 0)
    # Takes the number of threads.
    strips: Callable[[int | None], Iterable[Job[pbr.Maps]]] = lambda threads: ()


class StoredKind(ABC, Generic[G]):
    """What every genome has: a file and a picture."""

    # Views that are written beside its picture, and the suffixes of its model's files.
    exported_views: tuple[str, ...] = ()
    model_suffixes: tuple[str, ...] = ()
    # Whether its picture is `views.lit`, and so can be shaded from its maps as they are written.
    is_swatch = False

    @abstractmethod
    def to_data(self, genome: G) -> dict[str, Any]: ...

    @abstractmethod
    def from_data(self, data: dict[str, Any]) -> G:
        """Check everything, and raise InputError on the first fault."""

    def file_format(self, genome: G) -> int:
        """The oldest format of genome file that can hold it."""
        return 1

    @abstractmethod
    def show(self, genome: G, view: View, samples: int | None, threads: int | None) -> Job[Floats]:
        """Display RGBA, with row 0 on top."""

    @abstractmethod
    def map_set(self, genome: G, output: Output) -> MapSet: ...

    def physical_size(self, genome: G) -> tuple[float | None, float]:
        """Its width in meters, or None if it fits any; and its relief, in widths."""
        return None, 0.0

    def traits(self, genome: G) -> Traits:
        return Traits()

    def model(self, genome: G, detail: Detail) -> Model:
        raise InputError(f"a genome of kind {genome.kind} is a pattern, and has no model")


class Kind(StoredKind[G]):
    """What the grid can breed, and what can lie on a model."""

    @abstractmethod
    def random(self, rng: Rng, steering: Steering) -> G: ...

    @abstractmethod
    def cross(self, first: G, second: G, rng: Rng, steering: Steering) -> G:
        """A child that takes mostly after `first`."""

    @abstractmethod
    def mutate(self, genome: G, rng: Rng, steering: Steering) -> G: ...

    @abstractmethod
    def look(self, genome: G) -> Look: ...

    @abstractmethod
    def picture(
        self, genome: G, width: int, height: int, samples: int | None, threads: int | None
    ) -> Job[Floats]:
        """What the grid shows: display RGBA, with row 0 on top."""

    @abstractmethod
    def sheet(self, genome: G, width: int, height: int) -> Sheet:
        """The surface that its texture maps are made from."""

    @abstractmethod
    def flat(self, genome: G, u: Value, v: Value, pixel: float) -> Channels:
        """The sheet, with its square from 0 to 1, and continued beyond that."""

    def solid(
        self, genome: G, position: Sequence[Value], normal: Sequence[Value], pixel: float
    ) -> Channels:
        """For kinds whose KindInfo says that they have a Solid domain."""
        raise NotImplementedError

    def sliced(self, genome: G, u: Value, v: Value, lap: Value, pixel: float) -> Channels:
        """As `flat`, but from operations that Blender's nodes have. It closes where u is `lap`."""
        return self.flat(genome, u, v, pixel)

    def show(self, genome: G, view: View, samples: int | None, threads: int | None) -> Job[Floats]:
        if view.name == "picture":
            return self.picture(genome, view.width, view.height, samples, threads)
        name = "basecolor" if view.name == "print" else view.name
        draw = {"ball": views.ball, "tiled": views.tiled}.get(name, partial(views.one_map, name))
        return draw(partial(self.sheet, genome), view.width, view.height, samples, threads)

    def glow_color(self, genome: G) -> Floats:
        """In display values."""
        return np.zeros(3, np.float32)

    @abstractmethod
    def map_names(self, genome: G) -> Sequence[str]:
        """The maps that say anything about it."""

    def map_set(self, genome: G, output: Output) -> MapSet:
        """Without a preset, a base color alone is left out: it would only repeat the picture."""
        names = self.map_names(genome)
        if output.preset is None and len(names) == 1:
            return MapSet()

        def strips(threads: int | None) -> Iterable[Job[pbr.Maps]]:
            return pbr.strips(self.sheet(genome, *output.size), output.samples, threads)

        return MapSet(names, output.size, strips)

    def warm_up(self, genome: G) -> None:
        """Compile the kernels that its picture does not need."""

    def with_grid_style(self, genome: G, steering: Steering) -> G:
        """Give a starter the settings that a whole grid shares."""
        return genome
