"""Save a material or a model, with its preview, into an asset library."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import bpy

from ...evo_core.catalog import presets
from ...evo_core.catalog.kinds import Product
from ...evo_core.catalog.output import Detail
from ...evo_core.jobs import Job
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import KINDS, get_kind
from ...evo_core.rendering.pictures import render
from ...evo_core.support.errors import InputError
from ...evo_core.support.files import prepare_folder
from ...evo_core.support.transaction import Transaction
from ..materials import pictures, shaders, slots, texture_sets
from ..meshes.placement import Placement
from . import models

_PREVIEW_SIDE = 256
_Temporary = AbstractContextManager[bpy.types.ID]


def save(genome: Genome, folder: Path, name: str, size: int, detail: Detail) -> Job[Path]:
    """Into a .blend file of its own. The open file is left as it was."""
    prepare_folder(folder)
    made = yield from _MAKERS[KINDS[genome.kind].product](genome, name, size, detail)
    stem = presets.free_name(
        presets.safe_name(name), lambda stem: (folder / f"{stem}.blend").exists()
    )
    path = folder / f"{stem}.blend"
    with made as block, _as_asset(block, name):
        for tag in ("Evoloom", KINDS[genome.kind].label):
            block.asset_data.tags.new(tag)
        pictures.fill_preview(block.preview_ensure(), render(genome, _PREVIEW_SIDE, view="ball"))
        try:
            with Transaction(overwrite=False) as transaction:
                bpy.data.libraries.write(str(transaction.add(path)), {block}, fake_user=True)
        except RuntimeError as error:
            raise InputError(f"{path}: {' '.join(str(error).split())}") from None
    return path


def _object(genome: Genome, name: str, size: int, detail: Detail) -> Job[_Temporary]:
    return models.temporarily((yield from models.make(genome, detail, size)))


def _material(genome: Genome, name: str, size: int, detail: Detail) -> Job[_Temporary]:
    return _temporary_material(genome, (yield from texture_sets.make(genome, size, name)))


_MAKERS = {Product.OBJECT: _object, Product.MATERIAL: _material}


@contextmanager
def _temporary_material(
    genome: Genome, textures: texture_sets.TextureSet
) -> Iterator[bpy.types.Material]:
    meters, relief = get_kind(genome.kind).physical_size(genome)
    where = Placement(relief=relief * (meters or 1.0))
    material = shaders.from_images(genome, textures, where, shaders.Relief())
    try:
        yield material
    finally:
        slots.remove(material)


@contextmanager
def _as_asset(block: bpy.types.ID, name: str) -> Iterator[None]:
    """It gets its plain name even where the open file already uses that."""
    own_name, siblings = (
        block.name,
        bpy.data.objects if isinstance(block, bpy.types.Object) else bpy.data.materials,
    )
    namesake = siblings.get((name, None))
    try:
        block.rename(name, mode="ALWAYS")
        block.asset_mark()
        yield
    finally:
        block.name = own_name
        if namesake:
            namesake.name = name
