"""Save a material, with its preview, into an asset library."""

from itertools import count
from pathlib import Path

import bpy

from ..evo_core import presets, rendering
from ..evo_core.errors import InputError
from ..evo_core.formats.files import prepare_folder, replacing
from ..evo_core.jobs import Job
from ..evo_core.kinds import KINDS, get_kind
from ..evo_core.kinds.base import Genome
from . import materials, previews, texture_sets
from .placement import Placement


def save(genome: Genome, folder: Path, name: str, size: int) -> Job[Path]:
    """Into a .blend file of its own. The open file is left as it was."""
    prepare_folder(folder)
    groups_before = set(bpy.data.node_groups.keys())
    textures = yield from texture_sets.make(genome, size, name)
    stem = presets.safe_name(name)
    names = (
        folder / (f"{stem} {number}.blend" if number > 1 else f"{stem}.blend")
        for number in count(1)
    )
    path = next(each for each in names if not each.exists())
    meters, relief = get_kind(genome.kind).physical_size(genome)
    relief *= meters or 1.0
    material = materials.from_images(genome, textures, Placement(relief=relief), materials.Relief())
    # The asset gets its plain name even where the open file already uses it.
    namesake = bpy.data.materials.get((name, None))
    try:
        material.rename(name, mode="ALWAYS")
        material.asset_mark()
        for tag in ("Evoloom", KINDS[genome.kind].label):
            material.asset_data.tags.new(tag)
        ball = rendering.render(genome, previews.THUMBNAIL, view="ball")
        previews.fill(material.preview_ensure(), ball)
        with replacing(path) as temporary:
            bpy.data.libraries.write(str(temporary), {material}, fake_user=True)
    except RuntimeError as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None
    finally:
        bpy.data.materials.remove(material)
        if namesake:
            namesake.name = name
        textures.discard()
        bpy.data.batch_remove(
            [
                each
                for each in bpy.data.node_groups
                if each.name not in groups_before and not each.users
            ]
        )
    return path
