"""The one interface that the panel, history, zoo and batches are written against."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import numpy as np

from .. import views
from ..arrays import Floats, Rng
from ..field.graph import Value
from ..jobs import Job
from ..pbr import Channels, Sheet
from ..steering import Steering
from ..views import View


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


class Kind(ABC, Generic[G]):
    # Views that are written beside its picture.
    exported_views: tuple[str, ...] = ()
    # Whether its picture is `views.lit`, and so can be shaded from its maps as they are written.
    is_swatch = False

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

    @abstractmethod
    def physical_size(self, genome: G) -> tuple[float | None, float]:
        """Its width in meters, or None if it fits any; and its relief, in widths."""

    @abstractmethod
    def to_data(self, genome: G) -> dict[str, Any]: ...

    @abstractmethod
    def from_data(self, data: dict[str, Any]) -> G:
        """Check everything, and raise InputError on the first fault."""

    def file_format(self, genome: G) -> int:
        """The oldest format of genome file that can hold it."""
        return 1

    def warm_up(self, genome: G) -> None:
        """Compile the kernels that its picture does not need."""

    def dress(self, genome: G, steering: Steering) -> G:
        """Give a starter the settings that a whole grid shares."""
        return genome
