"""A fit as an image in the .blend file, in a material; and the mask to paint."""

import secrets
from collections.abc import Sequence

import bpy
import numpy as np

from ...evo_core.catalog import presets
from ...evo_core.catalog.projections import Projection, ReliefMethod
from ...evo_core.color.srgb import LUMINANCE, decode_srgb
from ...evo_core.formats import genome_file
from ...evo_core.jobs import Job
from ...evo_core.kinds.shapes.genome import Shapes
from ...evo_core.kinds.shapes.target import Target
from ...evo_core.support.errors import blame
from .. import compat
from ..materials import images, pictures, shaders, slots
from ..materials.texture_sets import TextureSet
from ..meshes import mesh_data, placement, targets

MASK_NAME = "Evoloom Importance"
_MATTE = 0.8
_MASK_SIDE = 768
# For a flat object with no UVs: the turn that brings its thin axis to Z.
_FACING = {"X": (-np.pi / 2, -np.pi / 2, 0), "Y": (-np.pi / 2, 0, 0), "Z": (0, 0, 0)}


def apply(genome: Shapes, objects: Sequence[bpy.types.Object], side: int) -> Job[str]:
    """The picture covers each object's UV square, or its bounds. Returns the material's name."""
    places = {}
    for obj in objects:
        with blame(obj.name):
            places[obj.session_uid, obj.name] = _projection(genome, obj)
    image = yield from pictures.packed(genome, genome.size(side))
    (texture,) = presets.textures("blender", ["basecolor"])
    color = decode_srgb(genome.ground()[:3]).tolist()
    means = {"basecolor": color, "roughness": [_MATTE], "metallic": [0.0]}
    textures = TextureSet({texture: image}, means, "MIRROR")
    groups: dict[str, list[bpy.types.Object]] = {}
    try:
        for key, projection in places.items():
            groups.setdefault(projection, []).append(targets.still_there(*key))
    except BaseException:
        textures.discard()
        raise
    made = []
    for projection, group in groups.items():
        made.append(_material(genome, textures, projection))
        slots.assign(group, made[-1])
    name = f"Evoloom Shapes {genome_file.digest(genome_file.dumps(genome))[:6]}"
    slots.name_and_seal(made, name, textures)
    return name


def _projection(genome: Shapes, obj: bpy.types.Object) -> str:
    """UV, BOX, or the axis to project along."""
    name = mesh_data.render_uv_map(obj)
    has_uvs = name and (
        obj.mode == "EDIT"
        or (obj.data.loops and np.ptp(mesh_data.uvs(obj.data, name), axis=0).all())
    )
    projection = Projection.UV if has_uvs else Projection.BOX
    (thinnest, axis), (middle, _), _ = sorted(zip(obj.dimensions, _FACING, strict=True))
    return axis if projection == Projection.BOX and thinnest < middle / 2 else projection


def _material(genome: Shapes, textures: TextureSet, projection: str) -> bpy.types.Material:
    # Generated coordinates span the bounds once, as UVs span their square.
    where = placement.Placement(Projection.UV if projection == Projection.UV else Projection.BOX)
    material = shaders.from_images(genome, textures, where, shaders.Relief(ReliefMethod.NONE))
    by_type = {node.type: node for node in material.node_tree.nodes}
    if projection != Projection.UV:
        material.node_tree.links.new(
            by_type["TEX_COORD"].outputs["Generated"], by_type["MAPPING"].inputs["Vector"]
        )
    if projection in _FACING:
        by_type["TEX_IMAGE"].projection = "FLAT"
        by_type["MAPPING"].inputs["Rotation"].default_value = _FACING[projection]
    if genome.background[3] < 255:
        alpha = by_type["TEX_IMAGE"].outputs["Alpha"]
        material.node_tree.links.new(alpha, by_type["BSDF_PRINCIPLED"].inputs["Alpha"])
    return material


def mask_size(width: int, height: int) -> tuple[int, int]:
    scale = _MASK_SIDE / max(width, height)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def new_mask(photo: Target) -> bpy.types.Image:
    """Only red counts, so the photo can show in the other channels as a guide."""
    guide = photo.pixels[::-1, :, :3] @ np.array(LUMINANCE, np.float32)
    pixels = np.stack([np.zeros_like(guide), 0.55 * guide, 0.7 * guide, np.ones_like(guide)], -1)
    mask = bpy.data.images.new(MASK_NAME, *guide.shape[::-1])
    mask.pixels.foreach_set(pixels.ravel())
    mask.pack()
    images.set_unpacked_name(mask, f"importance_{secrets.token_hex(4)}.png")
    return mask


def paint(mask: bpy.types.Image) -> None:
    """Open it for painting in white, in a new window if no Image Editor is free."""
    area = images.editor_for([mask])
    area.ui_type = "IMAGE_EDITOR"
    space = area.spaces.active
    space.image, space.ui_mode, space.show_region_tool_header = mask, "PAINT", True
    space.overlay.show_overlays = False  # They would draw the active object's UVs over it.
    # Blender's brushes start out black, which would add nothing.
    colors = compat.paint_colors(bpy.context.scene.tool_settings)
    colors.color, colors.secondary_color = (1, 1, 1), (0, 0, 0)
