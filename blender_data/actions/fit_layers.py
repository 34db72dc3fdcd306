"""A fit as one mesh, with a face for each shape at a height of its own."""

import bpy
import numpy as np

from ...evo_core.formats import genome_file
from ...evo_core.jobs import Job
from ...evo_core.kinds.shapes.genome import Shapes
from ...evo_core.kinds.shapes.layers import Layers, layers_of
from .. import compat, nodes, working_space
from ..meshes import mesh_data, targets

_NAME = "Evoloom Shapes"
_COLOR = "Color"
# As shares of the longer side: the whole stack, unless that leaves its layers too close.
_THICKNESS, _LEAST_GAP = 0.01, 5e-6
_MAX_BOUNCES = 1024


def make(genome: Shapes, layers: Layers, size: float, for_gltf: bool = False) -> bpy.types.Object:
    """Upright, facing front, and in no scene yet. `size` is its longer side."""
    counts = np.array([len(face.corners) for face in layers.faces], np.int32)
    # Reversed, since y goes down in a picture.
    flat = np.vstack([np.empty((0, 2)), *(face.corners[::-1] for face in layers.faces)])
    uvs = flat / (genome.width, -genome.height) + (0, 1)
    sides = np.array([genome.width, genome.height]) * size / max(genome.width, genome.height)
    gap = size * max(_THICKNESS / max(len(counts), 1), _LEAST_GAP)
    heights = np.repeat(np.arange(len(counts)) * gap, counts)

    points = np.column_stack([(uvs - 0.5) * sides, heights]).astype(np.float32)
    corners = np.arange(len(uvs), dtype=np.int32)
    mesh = mesh_data.new_mesh(_NAME, points, corners, counts, uvs.astype(np.float32))
    mesh.shade_flat()
    colors = np.array([face.color for face in layers.faces], np.float32).reshape(-1, 4)
    if not for_gltf:  # glTF is in Rec.709, and the exporter writes colors as it finds them.
        colors[:, :3] = colors[:, :3] @ working_space.matrix_from_rec709()
    attribute = mesh.color_attributes.new(_COLOR, "FLOAT_COLOR", "POINT")
    attribute.data.foreach_set("color", np.repeat(colors, counts, axis=0).ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = _COLOR
    mesh.materials.append(_unlit_material())
    obj = bpy.data.objects.new(_NAME, mesh)
    obj.rotation_euler.x = np.pi / 2
    return obj


def _unlit_material() -> bpy.types.Material:
    """Lit, the layers would shade one another. glTF knows these nodes as an unlit material."""
    material = compat.new_material(_NAME)
    # Blended faces are drawn in their order, with no depth test between them.
    material.surface_render_method = "BLENDED"
    material.use_transparency_overlap = True
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"
    tree = material.node_tree
    color = nodes.add(tree, "ShaderNodeVertexColor", layer_name=_COLOR).outputs
    clear = nodes.add(tree, "ShaderNodeBsdfTransparent").outputs[0]
    mix = nodes.add(tree, "ShaderNodeMixShader", {0: color["Alpha"], 1: clear, 2: color["Color"]})
    nodes.add(tree, "ShaderNodeOutputMaterial", {"Surface": mix.outputs[0]})
    nodes.arrange(tree)
    return material


def add(genome: Shapes, size: float, frames: int | None) -> Job[list[str]]:
    """Stand it at the 3D cursor. Returns remarks for the artist."""
    layers = yield from layers_of(genome)
    text = genome_file.dumps(genome)
    yield 1.0
    scene = bpy.context.scene
    obj = make(genome, layers, size)
    obj[targets.GENOME_PROPERTY] = text
    if frames:
        build = obj.modifiers.new("Build Up", "BUILD")
        # The background is there from the first frame.
        lead = frames / max(len(layers.faces) - 1, 1) * 1.001 if genome.background[3] else 0
        build.frame_start, build.frame_duration = scene.frame_start - lead, frames - 1 + lead
    mesh_data.put_at_cursor(obj)
    remarks = ["play the animation to see it build up"] if frames else []
    # Past its limit, Cycles would render the deeper layers black.
    bounces = min(layers.overlap + 8, _MAX_BOUNCES)
    if hasattr(scene, "cycles") and scene.cycles.transparent_max_bounces < bounces:
        scene.cycles.transparent_max_bounces = bounces
        remarks.append(f"Cycles now allows {bounces} transparent bounces")
    return remarks
