"""What the kinds that are whole models share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from ..catalog.output import Detail, Output
from ..field.graph import Graph, Value
from ..field.sampling import Frame
from ..geometry.model import Model
from ..jobs import Job, finish
from ..support.arrays import Floats
from ..surface import pbr
from ..surface.views import View
from .base import G, Kind, MapSet
from .registry import get_kind


class ModelKind(Kind[G]):
    # The views that show the model.
    model_views: tuple[str, ...] = ("picture", "ball")
    model_suffixes = (".glb",)
    model_map_names: Sequence[str] = ("basecolor",)
    # Whether no face can be seen from behind.
    is_closed = False

    @abstractmethod
    def model(self, genome: G, detail: Detail) -> Model: ...

    @abstractmethod
    def model_maps(
        self, genome: G, model: Model, size: tuple[int, int], threads: int | None
    ) -> Iterator[Job[pbr.Maps]]:
        """For the model's UVs, strip by strip."""

    @abstractmethod
    def model_view(
        self, genome: G, view: View, samples: int | None, threads: int | None
    ) -> Job[Floats]: ...

    def show(self, genome: G, view: View, samples: int | None, threads: int | None) -> Job[Floats]:
        if view.name in self.model_views:
            return self.model_view(genome, view, samples, threads)
        return super().show(genome, view, samples, threads)

    def picture(
        self, genome: G, width: int, height: int, samples: int | None, threads: int | None
    ) -> Job[Floats]:
        return self.model_view(genome, View("picture", width, height), samples, threads)

    def sheet(self, genome: G, width: int, height: int) -> pbr.Sheet:
        """The flat pattern, centered."""
        u, v = Graph().inputs
        x, y = (side / min(width, height) / 2 for side in (width, height))
        frame = Frame(width, height, 0.5 - x, 0.5 + x, 0.5 - y, 0.5 + y)
        relief = self.physical_size(genome)[1]
        return pbr.Sheet(
            lambda pixel: self.flat(genome, u, v, pixel), frame, relief, width == height
        )

    def map_set(self, genome: G, output: Output) -> MapSet:
        """They are in its GLB file, and lie beside that too only if a preset is asked for."""
        size = (output.texture_size, output.texture_size)

        def strips(threads: int | None) -> Iterator[Job[pbr.Maps]]:
            return self.model_maps(genome, self.model(genome, output.detail), size, threads)

        return MapSet(self.model_map_names if output.preset else (), size, strips)

    def warm_up(self, genome: G) -> None:
        for strip in self.model_maps(genome, self.model(genome, Detail(low_poly=True)), (8, 8), 1):
            finish(strip)

    def map_names(self, genome: G) -> Sequence[str]:
        return ("basecolor",)


def get_model_kind(name: str) -> ModelKind[Any]:
    kind = get_kind(name)
    assert isinstance(kind, ModelKind)
    return kind


def painted(color: Sequence[Value], roughness: float, height: Value | None = None) -> pbr.Channels:
    zero, half, one, rough = map(color[0].graph.value, (0.0, 0.5, 1.0, roughness))
    return pbr.Channels(color, rough, zero, height or half, one, zero)


def atlas(channels: pbr.Channels, size: tuple[int, int]) -> pbr.Sheet:
    """Channels whose inputs are a model's UVs."""
    return pbr.Sheet(lambda pixel: channels, Frame(*size, 0, 1, 0, 1), 0.0, False, tolerance=0.03)
