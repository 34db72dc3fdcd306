"""Scatter flowers over a mesh, with a Geometry Nodes modifier that works without the add-on."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

import bpy

from ...evo_core.catalog.output import Detail
from ...evo_core.jobs import Job, in_turn
from ...evo_core.kinds.base import Genome
from ...evo_core.support.errors import InputError, blame
from .. import compat, nodes
from ..meshes import mesh_data
from ..meshes.targets import ObjectRef
from . import models

_NAME = "Evoloom Flower Bed"
_TEXTURE_SIZE = 512


def scatter(flowers: Sequence[Genome], ground: bpy.types.Object, count: int) -> Job[None]:
    with blame(ground.name):
        mesh_data.require_faces(ground)
        if not ground.is_editable:
            raise InputError("it is linked from another file")
    target, detail = ObjectRef.of(ground), Detail(low_poly=True)
    with tempfile.TemporaryDirectory() as folder:
        builders = yield from in_turn(
            [models.prepare(each, detail, _TEXTURE_SIZE, Path(folder)) for each in flowers]
        )
        ground = target.find()
        # In no scene, so that only the scattered copies show.
        collection = bpy.data.collections.new(_NAME)
        for build in builders:
            collection.objects.link(build())
    size = 1 / bpy.context.scene.unit_settings.scale_length
    ground.modifiers.new(_NAME, "NODES").node_group = _group(collection, count, size)


def _transformed(tree: nodes.Tree, geometry: nodes.Socket, matrix: nodes.Socket) -> nodes.Socket:
    node = nodes.add(tree, "GeometryNodeTransform", {"Geometry": geometry})
    compat.use_matrix(node)
    tree.links.new(matrix, node.inputs["Transform"])
    return node.outputs[0]


def _group(collection: bpy.types.Collection, count: int, size: float) -> bpy.types.NodeTree:
    tree = nodes.new_modifier_group(_NAME)
    nodes.socket(
        tree,
        "INPUT",
        "Count",
        "Int",
        default_value=count,
        min_value=0,
        description="About how many",
    )
    nodes.socket(tree, "INPUT", "Size", default_value=size, min_value=0)
    nodes.socket(tree, "INPUT", "Seed", "Int")
    given = nodes.add(tree, "NodeGroupInput").outputs

    def random(low: Sequence[float], high: Sequence[float], salt: int) -> nodes.Socket:
        inputs = {"Min": low, "Max": high, "Seed": nodes.math(tree, "ADD", given["Seed"], salt)}
        return nodes.add(tree, "FunctionNodeRandomValue", inputs, data_type="FLOAT_VECTOR").outputs[
            "Value"
        ]

    # Flowers keep their size and stand upright, however the ground is scaled or turned.
    itself = nodes.add(tree, "GeometryNodeSelfObject").outputs[0]
    to_scene = nodes.add(tree, "GeometryNodeObjectInfo", {"Object": itself}).outputs["Transform"]
    placed = _transformed(tree, given["Geometry"], to_scene)
    areas = nodes.add(tree, "GeometryNodeInputMeshFaceArea").outputs[0]
    area = nodes.add(
        tree,
        "GeometryNodeAttributeStatistic",
        {"Geometry": placed, "Attribute": areas},
        domain="FACE",
    ).outputs["Sum"]
    density = nodes.math(tree, "DIVIDE", given["Count"], area)
    points = nodes.add(
        tree,
        "GeometryNodeDistributePointsOnFaces",
        {"Mesh": placed, "Density": density, "Seed": given["Seed"]},
    )
    kinds = nodes.add(
        tree, "GeometryNodeCollectionInfo", {"Collection": collection, "Separate Children": True}
    )
    sizes = nodes.separate(tree, random((0.7,) * 3, (1.25,) * 3, 1))[0]
    inputs = {
        "Points": points.outputs["Points"],
        "Instance": kinds.outputs[0],
        "Pick Instance": True,
        "Rotation": random((-0.2, -0.2, -math.pi), (0.2, 0.2, math.pi), 2),
        "Scale": nodes.math(tree, "MULTIPLY", sizes, given["Size"]),
    }
    flowers = nodes.add(tree, "GeometryNodeInstanceOnPoints", inputs).outputs[0]
    back = nodes.add(tree, "FunctionNodeInvertMatrix", {0: to_scene}).outputs[0]
    joined = nodes.add(tree, "GeometryNodeJoinGeometry", {0: _transformed(tree, flowers, back)})
    tree.links.new(given["Geometry"], joined.inputs[0])
    nodes.add(tree, "NodeGroupOutput", {0: joined.outputs[0]})
    nodes.arrange(tree)
    return tree
