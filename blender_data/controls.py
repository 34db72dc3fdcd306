"""For each kind, how the panel's controls map to steering and to genes."""

from dataclasses import replace
from typing import Any

from ..evo_core.kinds.art import Art
from ..evo_core.kinds.base import Genome
from ..evo_core.materials.genome import Material, Scale
from ..evo_core.materials.surfaces import SUBSTANCES
from ..evo_core.materials.variation import has_lights, substances_in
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

    def use_palette(self, settings: Settings) -> None:
        """Switch to coloring by the ramp, where there is another way."""

    def show(self, settings: Settings, genome: Any) -> None:
        """Set the controls from a genome."""

    def edit(self, settings: Settings, gene: str, genome: Any) -> Genome:
        """The genome with one gene as its control now has it."""
        raise KeyError(gene)


class ArtControls(Controls):
    edits_whole_grid = True
    _PLAIN_GENES = ("frequency", "black_and_white", "invert", "slice", "relief", "seamless")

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

    def use_palette(self, settings: Settings) -> None:
        settings.art.coloring = "PALETTE"

    def show(self, settings: Settings, genome: Art) -> None:
        for gene in self._PLAIN_GENES:
            setattr(settings.art, gene, getattr(genome.style, gene))
        settings.art.coloring = "PALETTE" if genome.style.palette else "SINE"
        ramp.show(settings, genome.style.palette or ramp.FIRST_PALETTE)

    def edit(self, settings: Settings, gene: str, genome: Art) -> Art:
        value = getattr(self.style(settings), gene)
        return replace(genome, style=replace(genome.style, **{gene: value}))


class MaterialControls(Controls):
    def steering(self, settings: Settings) -> dict[str, Any]:
        return {"family": settings.material.family, "locks": settings.material.locks}

    def show(self, settings: Settings, genome: Material) -> None:
        panel, tree = settings.material, genome.pattern.tree
        panel.substance_in_ramp = index = SUBSTANCES.index(panel.substance)
        panel.substances_in_use = [each in substances_in(tree) for each in range(len(SUBSTANCES))]
        panel.has_lights = has_lights(tree)
        panel.roughness, panel.metallic = (
            genome.finish.roughness[index],
            genome.finish.metallic[index],
        )
        panel.meters, panel.relief_mm = genome.scale
        panel.glow = genome.palette.glow
        ramp.show(settings, genome.palette.ramps[index])

    def edit(self, settings: Settings, gene: str, genome: Material) -> Material:
        panel = settings.material

        def with_substance(values: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
            return (
                *values[: panel.substance_in_ramp],
                value,
                *values[panel.substance_in_ramp + 1 :],
            )

        if gene == "palette":
            ramps = with_substance(genome.palette.ramps, ramp.read(settings))
            return replace(genome, palette=genome.palette._replace(ramps=ramps))
        if gene == "glow":
            red, green, blue = map(_tidy, panel.glow)
            return replace(genome, palette=genome.palette._replace(glow=(red, green, blue)))
        value = _tidy(getattr(panel, gene))
        if gene in Scale._fields:
            return replace(genome, scale=genome.scale._replace(**{gene: value}))
        values: Any = with_substance(getattr(genome.finish, gene), value)
        return replace(genome, finish=genome.finish._replace(**{gene: values}))


def _tidy(value: Any) -> Any:
    """Undo float32's noise, so that 1.1 is stored as typed."""
    return float(f"{value:.6g}") if isinstance(value, float) else value


_CONTROLS: dict[str, Controls] = {"art": ArtControls(), "material": MaterialControls()}


def of(settings: Settings) -> Controls:
    return _CONTROLS.get(settings.kind, Controls())
