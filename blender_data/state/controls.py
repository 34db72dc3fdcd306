"""For each kind, how the panel's controls map to steering and to genes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from ...evo_core.kinds.art.info import ArtStyle
from ...evo_core.kinds.art.kind import Art
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.flower.info import PETALS
from ...evo_core.kinds.material.genome import Material, Scale
from ...evo_core.kinds.material.surfaces import SUBSTANCES
from ...evo_core.kinds.material.variation import has_lights, substances_in
from ...evo_core.kinds.networks.options import ACTIVATIONS
from ...evo_core.kinds.ship.info import FITTINGS, HULL, LIVERY, SHIP_PARTS, WINGS
from ...evo_core.support.rgb import Palette
from .. import working_space
from . import ramp
from .properties import SceneSettings
from .properties.control import locks


class Controls:
    """Each control stands for the field at some path in the genome."""

    # Whether an edit reaches the whole grid or the active candidate alone.
    edits_whole_grid = False

    def __init__(self, paths: Mapping[str, str] | None = None) -> None:
        self.paths = {name: path.split(".") for name, path in (paths or {}).items()}

    @property
    def has_palette(self) -> bool:
        return not self.paths or "palette" in self.paths

    def steering(self, settings: SceneSettings) -> dict[str, Any]:
        """What the kind's own controls give to `steering_for`."""
        panel = getattr(settings, settings.kind)
        return {"family": panel.family, "locks": locks(panel, settings.kind)}

    def use_palette(self, settings: SceneSettings) -> None:
        """Switch to coloring by the ramp, where there is another way."""

    def recolored(self, genome: Any, palette: Palette) -> Any:
        """With the palette's colors in whatever its ramp does not color."""
        return genome

    def show(self, settings: SceneSettings, genome: Any) -> None:
        """Set the controls from a genome."""
        for name, path in self.paths.items():
            value = reduce(getattr, path, genome)
            if name == "palette":
                ramp.show(settings, value)
            else:
                _set(getattr(settings, settings.kind), name, value)

    def edit(self, settings: SceneSettings, gene: str, genome: Any) -> Genome:
        """The genome with one gene as its control now has it."""
        value = (
            ramp.read(settings)
            if gene == "palette"
            else _get(getattr(settings, settings.kind), gene)
        )
        edited: Genome = _replaced(genome, self.paths[gene], value)
        return edited


def _replaced(record: Any, path: Sequence[str], value: Any) -> Any:
    if not path:
        return value
    change = {path[0]: _replaced(getattr(record, path[0]), path[1:], value)}
    return record._replace(**change) if isinstance(record, tuple) else replace(record, **change)  # type: ignore[attr-defined]


def _under(section: str, names: Iterable[str]) -> dict[str, str]:
    return {name: f"{section}.{name}" for name in names}


class ArtControls(Controls):
    edits_whole_grid = True
    _PLAIN_GENES = ("frequency", "black_and_white", "invert", "slice", "relief", "seamless")

    def style(self, settings: SceneSettings) -> ArtStyle:
        art = settings.art
        values = {gene: _tidy(getattr(art, gene)) for gene in self._PLAIN_GENES}
        return ArtStyle(
            palette=ramp.read(settings) if art.coloring == "PALETTE" else None, **values
        )

    def steering(self, settings: SceneSettings) -> dict[str, Any]:
        return {
            "mutation_type": settings.art.mutation_type,
            "functions": settings.art.enabled_functions,
            "style": self.style(settings),
        }

    def use_palette(self, settings: SceneSettings) -> None:
        settings.art.coloring = "PALETTE"

    def show(self, settings: SceneSettings, genome: Art) -> None:
        for gene in self._PLAIN_GENES:
            setattr(settings.art, gene, getattr(genome.style, gene))
        settings.art.coloring = "PALETTE" if genome.style.palette else "SINE"
        ramp.show(settings, genome.style.palette or ramp.FIRST_PALETTE)

    def edit(self, settings: SceneSettings, gene: str, genome: Art) -> Art:
        value = getattr(self.style(settings), gene)
        return replace(genome, style=replace(genome.style, **{gene: value}))


class MaterialControls(Controls):
    def recolored(self, genome: Material, palette: Palette) -> Material:
        colors = [stop[1:] for stop in palette]
        # Joints take the darkest color, and the two coats the lightest.
        others = (colors[0], colors[-2 % len(colors)], colors[-1])
        shaded = (((0.0, 0.55 * r, 0.55 * g, 0.55 * b), (1.0, r, g, b)) for r, g, b in others)
        ramps = (palette, *shaded)
        return replace(
            genome, palette=genome.palette._replace(ramps=ramps, glow=colors[-1], drift=0.0)
        )

    def show(self, settings: SceneSettings, genome: Material) -> None:
        panel, tree = settings.material, genome.pattern.tree
        panel.substance_in_ramp = index = SUBSTANCES.index(panel.substance)
        panel.substances_in_use = [each in substances_in(tree) for each in range(len(SUBSTANCES))]
        panel.has_lights = has_lights(tree)
        panel.roughness, panel.metallic = (
            genome.finish.roughness[index],
            genome.finish.metallic[index],
        )
        panel.meters, panel.relief_mm = genome.scale
        _set(panel, "glow", genome.palette.glow)
        ramp.show(settings, genome.palette.ramps[index])

    def edit(self, settings: SceneSettings, gene: str, genome: Material) -> Material:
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
            return replace(genome, palette=genome.palette._replace(glow=_get(panel, gene)))
        value = _tidy(getattr(panel, gene))
        if gene in Scale._fields:
            return replace(genome, scale=genome.scale._replace(**{gene: value}))
        values: Any = with_substance(getattr(genome.finish, gene), value)
        return replace(genome, finish=genome.finish._replace(**{gene: values}))


class CppnControls(Controls):
    def steering(self, settings: SceneSettings) -> dict[str, Any]:
        cppn = settings.cppn
        # With none switched on, new neurons pass their sums on as they are.
        enabled = {name for name in ACTIVATIONS if getattr(cppn.activations, name)} or {"linear"}
        return super().steering(settings) | {
            "depth": cppn.depth,
            "width": cppn.width,
            "activations": enabled,
        }

    def use_palette(self, settings: SceneSettings) -> None:
        settings.cppn.coloring = "palette"

    def show(self, settings: SceneSettings, genome: Any) -> None:
        super().show(settings, genome)
        settings.cppn.summary = genome.network.wiring.summary

    def edit(self, settings: SceneSettings, gene: str, genome: Any) -> Genome:
        if gene == "palette":
            genome = super().edit(settings, "coloring", genome)
        return super().edit(settings, gene, genome)


class ShipControls(Controls):
    def show(self, settings: SceneSettings, genome: Any) -> None:
        super().show(settings, genome)
        for section, parts in SHIP_PARTS.items():
            for part in parts:
                setattr(settings.ship, f"has_{part}", part in getattr(genome, section).parts)

    def edit(self, settings: SceneSettings, gene: str, genome: Any) -> Genome:
        for section, parts in SHIP_PARTS.items():
            if (part := gene.removeprefix("has_")) in parts:
                others = getattr(genome, section).parts - {part}
                grown = others | {part} if getattr(settings.ship, gene) else others
                edited: Genome = _replaced(genome, (section, "parts"), grown)
                return edited
        return super().edit(settings, gene, genome)


def _is_color(panel: Any, name: str) -> bool:
    return bool(panel.bl_rna.properties[name].subtype == "COLOR")


def _set(panel: Any, name: str, value: Any) -> None:
    setattr(panel, name, working_space.from_rec709(value) if _is_color(panel, name) else value)


def _get(panel: Any, name: str) -> Any:
    value = getattr(panel, name)
    if _is_color(panel, name):
        value = [min(max(each, 0.0), 1.0) for each in working_space.to_rec709(value)]
    return _tidy(value)


def _tidy(value: Any) -> Any:
    """Undo float32's noise, so that 1.1 is stored as typed."""
    if isinstance(value, float):
        return float(f"{value:.6g}")
    return value if isinstance(value, str | int) else tuple(map(_tidy, value))


_FLOWER = _under("petals", PETALS) | {"palette": "paint.palette"}
_FLOWER |= {f"{name}_color": f"paint.{name}" for name in ("marking", "center", "pollen")}
_CONTROLS: dict[str, Controls] = {
    "art": ArtControls(),
    "material": MaterialControls(),
    "cppn": CppnControls(
        _under("paint", ("coloring", "palette"))
        | _under("layout", ("mirror", "folds", "zoom", "relief", "seamless"))
        | {"latent": "network.latent"}
    ),
    "flower": Controls(_FLOWER),
    "shirt": Controls(
        {name: f"flower.{path}" for name, path in _FLOWER.items()}
        | {"cloth": "cloth", "layout": "layout"}
    ),
    "ship": ShipControls(
        _under("hull", (*HULL, "meters"))
        | _under("wings", WINGS)
        | _under("fittings", FITTINGS)
        | _under("livery", (*LIVERY, "color", "accent", "glow", "is_painted", "relief"))
    ),
}


def of(settings: SceneSettings) -> Controls:
    return _CONTROLS[settings.kind]
