"""For each kind, how the panel's controls map to steering and to genes."""

from dataclasses import replace
from typing import Any

from ..evo_core.kinds.art import Art
from ..evo_core.kinds.base import Genome
from ..evo_core.steering import ArtStyle
from . import ramp
from .properties import Settings


class Controls:
    """A kind that has no controls of its own."""

    # Whether an edit reaches the whole grid or the active candidate alone.
    edits_whole_grid = False

    def steering(self, settings: Settings) -> dict[str, Any]:
        """Fields of Steering that are particular to the kind."""
        return {}

    def show(self, settings: Settings, genome: Any) -> None:
        """Set the controls from a genome."""

    def edit(self, settings: Settings, gene: str, genome: Any) -> Genome:
        """The genome with one gene as its control now has it."""
        raise KeyError(gene)


class ArtControls(Controls):
    edits_whole_grid = True
    _PLAIN_GENES = ("frequency", "black_and_white", "invert", "slice")

    def style(self, settings: Settings) -> ArtStyle:
        art = settings.art
        genes = {gene: _tidy(getattr(art, gene)) for gene in self._PLAIN_GENES}
        return ArtStyle(palette=ramp.read(settings) if art.coloring == "PALETTE" else None, **genes)

    def steering(self, settings: Settings) -> dict[str, Any]:
        return {
            "mutation_type": settings.art.mutation_type,
            "functions": settings.art.enabled_functions,
            "style": self.style(settings),
        }

    def show(self, settings: Settings, genome: Art) -> None:
        for gene in self._PLAIN_GENES:
            setattr(settings.art, gene, getattr(genome.style, gene))
        settings.art.coloring = "PALETTE" if genome.style.palette else "SINE"
        if genome.style.palette:
            ramp.show(settings, genome.style.palette)

    def edit(self, settings: Settings, gene: str, genome: Art) -> Art:
        value = getattr(self.style(settings), gene)
        return replace(genome, style=replace(genome.style, **{gene: value}))


def _tidy(value: Any) -> Any:
    """Undo float32's noise, so that 1.1 is stored as typed."""
    return float(f"{value:.6g}") if isinstance(value, float) else value


_CONTROLS: dict[str, Controls] = {"art": ArtControls()}


def of(settings: Settings) -> Controls:
    return _CONTROLS.get(settings.kind, Controls())
