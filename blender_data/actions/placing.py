"""Place a material's pattern on objects, without disturbing what they share with others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import bpy

from ...evo_core.catalog.presets import free_name
from ...evo_core.catalog.projections import Projection
from ...evo_core.formats import genome_file
from ...evo_core.kinds.base import Genome
from ...evo_core.support.errors import blame
from ..meshes import adjustments, carriers, copies, layouts, placement, targets, uv_order
from ..meshes.layouts import Layout
from ..meshes.placement import Pose, Request

# An object that is fewer tiles long, or more, gets a remark.
_FEW_TILES, _MANY_TILES, _TOO_MANY_TILES = 0.15, 24, 400
_CARRIER = re.compile(rf"{targets.PLACEMENT}( 3D)?( \d+)?")

Users = dict[bpy.types.ID, list[bpy.types.Object]]


def users_of_data() -> Users:
    users = defaultdict(list)
    for obj in bpy.data.objects:
        users[obj.data].append(obj)
    return users


def by_mesh(objects: Iterable[bpy.types.Object]) -> list[list[bpy.types.Object]]:
    """Objects that share their data and their active slot."""
    groups = defaultdict(list)
    for obj in objects:
        groups[obj.data, obj.active_material_index].append(obj)
    return list(groups.values())


def material_in(obj: bpy.types.Object, slot: int) -> bpy.types.Material | None:
    return obj.material_slots[slot].material if slot < len(obj.material_slots) else None


def plan(
    genome: Genome,
    objects: Sequence[bpy.types.Object],
    poses: Sequence[Pose],
    request: Request,
    users: Users,
) -> Layout:
    """The objects are one group of `by_mesh`, and are the layout's first members."""
    slot, chosen, text = objects[0].active_material_index, set(objects), genome_file.dumps(genome)
    sharers = users[objects[0].data]
    # Copies that already show this pattern are placed again with them, and go on sharing one map.
    kin = []
    taken: set[str | None] = set()
    for obj in sharers:
        material = material_in(obj, slot)
        if material and obj not in chosen and (carrier := targets.carrier_of(material)):
            is_alike = (
                material[targets.GENOME_PROPERTY] == text
                and request.projection == Projection.AUTO
                and placement.of_material(material).is_auto
                and adjustments.of(obj, slot) == poses[0].adjustment
                and obj.is_editable
            )
            if is_alike:
                kin.append(obj)
            else:
                taken.add(carrier)
        if len(sharers) > 1:  # An object has one correction for each carrier, whatever the slot.
            taken |= {
                targets.carrier_of(each.material)
                for each in obj.material_slots
                if each.slot_index != slot
            }

    def name_for(projection: Projection) -> str:
        plain = targets.PLACEMENT if projection.is_tiled else f"{targets.PLACEMENT} 3D"
        return free_name(plain, taken.__contains__)

    with blame(objects[0].name):
        everyone = [*poses, *copies.poses(genome, kin, slot)] if kin else poses
        return layouts.plan([*objects, *kin], everyone, slot, genome, request, name_for)


def tidy(obj: bpy.types.Object, users: Users) -> list[str]:
    """After its materials have changed: drop unread carriers, and order the UV maps for engines."""
    sharers = users[obj.data]
    worn = {tuple(slot.material for slot in each.material_slots): each for each in sharers}
    kept = {
        material.get(targets.CARRIER_PROPERTY)
        for materials in worn
        for material in materials
        if material
    }
    kept |= {targets.RELIEF_PLACEMENT, targets.PREVIEW_PLACEMENT}
    for each in sharers:
        _drop_modifiers(each)
    if obj.type != "MESH" or not targets.owns_data(obj):
        return []
    for name in obj.data.attributes.keys():  # noqa: SIM118
        if _CARRIER.fullmatch(name) and name not in kept and not _is_read_by_artist(name, worn):
            carriers.remove_stored(obj.data, name)
            for each in sharers:
                carriers.set_correction(each, name)

    read = {tuple(uv_order.map_read_by(obj, each) for each in materials) for materials in worn}
    names = [name for name in obj.data.uv_layers.keys() if any(name in each for each in read)]  # noqa: SIM118
    if not names:
        return []
    if len(read) == 1 and (ours := next(filter(_CARRIER.fullmatch, names), None)):
        uv_order.serve_every_slot(obj, ours)
    elif len(names) == 1:
        uv_order.put_first(obj.data, names[0])
    elif obj.data.uv_layers[0].name != uv_order.map_read_by(obj, obj.active_material):
        return ["engines read the first UV map, which this mesh's other materials need"]
    return []


def _is_read_by_artist(name: str, worn: Iterable[Sequence[bpy.types.Material | None]]) -> bool:
    trees = (each.node_tree for materials in worn for each in materials if each and each.node_tree)
    return any(
        name in (getattr(node, "uv_map", ""), getattr(node, "attribute_name", ""))
        for tree in trees
        for node in tree.nodes
    )


def _drop_modifiers(obj: bpy.types.Object) -> None:
    """Those that carry a pattern which their slot no longer shows."""
    if not obj.modifiers or not obj.is_editable:
        return
    wanted = {
        carriers.modifier_name(slot.material.get(targets.CARRIER_PROPERTY, ""), slot.slot_index)
        for slot in obj.material_slots
        if slot.material
    }
    for name in obj.modifiers.keys():  # noqa: SIM118
        if re.fullmatch(rf"{_CARRIER.pattern}(, Slot \d+)?", name) and name not in wanted:
            carriers.remove_modifier(obj, name)


def remarks_on(layout: Layout, name: str) -> list[str]:
    remarks = []
    if layout.span < _FEW_TILES:
        remarks.append(
            f"a tile is {1 / layout.span:,.0f} times as long as {name}, so try Fit to Object"
        )
    elif layout.span > _TOO_MANY_TILES:
        remarks.append(
            f"{name} is {layout.span:,.0f} tiles long, so check its size and the Tile Size"
        )
    elif layout.span > _MANY_TILES and layout.where.projection == Projection.SURFACE:
        remarks.append(f"{name} is {layout.span:,.0f} tiles long, so try Hide Repeats")
    if layout.has_needless_seams:
        remarks.append(f"Live Nodes would have no seams on {name}")
    if layout.tilted:
        remarks.append(f"{layout.tilted:,} tilted copies keep the courses of the upright ones")
    return remarks


def export_obstacle(layout: Layout) -> str | None:
    """What of its placement Blender's exporters would lose."""
    if layout.where.projection in (Projection.BOX, Projection.SHUFFLED):
        return "Triplanar" if layout.where.projection == Projection.BOX else "Hide Repeats"
    if any(each.snapshots is not None for each in layout.members):
        return "the faces that modifiers make"
    if any(any(each.stretch) or any(each.anchor) for each in layout.members):
        return "the size and marks of each linked copy"
    return None


def plan_relief(genome: Genome, obj: bpy.types.Object, request: Request) -> Layout:
    """A displacement has a carrier of its own, so that the next material leaves it as it is."""
    poses, name = copies.poses(genome, [obj]), targets.RELIEF_PLACEMENT
    return layouts.plan(
        [obj], poses, None, genome, request, lambda _: name, obj.data.users == 1, as_worn=True
    )
