"""Choose a carrier for each object's placement, and work out all that it will hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import bpy

from ...evo_core.catalog.projections import Adjustment, Projection
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import KINDS, get_stored_kind
from ...evo_core.support.arrays import Floats
from ...evo_core.support.errors import InputError
from . import adjustments, carriers, copies, mesh_data, placement, stacks, targets, worn
from .placement import Laid, Placement, Pose, Request
from .targets import ObjectRef

# A tilted copy gets a modifier, and with that a mesh of its own. More than these would be slow.
_MAX_TILTED = 16


@dataclass
class Member:
    target: ObjectRef
    # What the shader corrects a linked copy by.
    stretch: Sequence[float] = ()
    anchor: Sequence[float] = ()
    # What its modifier holds, if it needs one.
    snapshots: list[Floats] | None = None
    realizes: bool = False


@dataclass
class Layout:
    """The placement of some objects that share a mesh. Nothing changes until `commit`."""

    where: Placement
    slot: int | None
    adjustment: Adjustment
    members: list[Member] = field(default_factory=list)
    stored: Laid | None = None
    # The object's longest side, in tiles; and how many tilted copies could not be set upright.
    span: float = 1.0
    tilted: int = 0
    has_needless_seams: bool = False

    def objects(self) -> list[bpy.types.Object]:
        return [each.target.find() for each in self.members]

    def commit(self, objects: Sequence[bpy.types.Object]) -> None:
        name = self.where.carrier
        if self.stored:
            is_shared = any(any(each.stretch) or any(each.anchor) for each in self.members)
            carriers.store(
                objects[0].data, self.stored._replace(where=self.where), self.slot, is_shared
            )
        for obj, member in zip(objects, self.members, strict=True):
            adjustments.keep(obj, self.adjustment, self.slot)
            if not name:
                continue
            carriers.set_correction(obj, name, member.stretch, member.anchor)
            if member.snapshots is None:
                carriers.remove_modifier(obj, carriers.modifier_name(name, self.slot))
            else:
                carriers.add_modifier(obj, self.where, self.slot, member.snapshots, member.realizes)


def plan(
    objects: Sequence[bpy.types.Object],
    poses: Sequence[Pose],
    slot: int | None,
    genome: Genome,
    request: Request,
    name_for: Callable[[Projection], str],
    may_store: bool = True,
    as_worn: bool = False,
) -> Layout:
    """The objects share a mesh. `name_for` names the carrier, once the projection is known."""
    adjustment = poses[0].adjustment
    width = None if adjustment.fit else placement.tile_width(genome)
    family = copies.family(poses, is_fitted=width is None)
    first, pose = objects[family.reference], poses[family.reference]._replace(adjustment=adjustment)
    if first.type == "META":
        return _uncarried(objects, slot, genome, request, width)
    shaped = _shape(first, slot, genome, request, pose, as_worn, may_store)
    laid = shaped.laid
    where = laid.where._replace(carrier=laid.where.carrier and name_for(laid.where.projection))
    layout = Layout(
        where, slot, adjustment, span=laid.span, has_needless_seams=laid.has_needless_seams
    )
    if not where.carrier:
        layout.members = [Member(ObjectRef.of(each)) for each in objects]
        return layout

    request = Request.repeating(where)
    if (
        may_store
        and carriers.can_store(first, where)
        and first.data.polygons
        and (shaped.is_own or where.is_uv_map)
    ):
        # Even under a modifier, for exporters that leave modifiers out.
        layout.stored = (
            laid if shaped.is_own else placement.lay(first, first.data, slot, genome, request, pose)
        )
    traits = get_stored_kind(genome.kind).traits(genome)
    is_level = (
        traits.grain is None
        and where.projection != Projection.UV
        and not where.projection.is_spatial
    )
    tilted = family.is_tilted & is_level
    if tilted.sum() > _MAX_TILTED:
        layout.tilted = int(tilted.sum()) if traits.has_courses else 0
        tilted[:] = False
    stack = _stack_of(first)
    for at, obj in enumerate(objects):
        member, is_alike = Member(ObjectRef.of(obj)), _stack_of(obj) == stack
        if (
            layout.stored
            and not tilted[at]
            and (shaped.is_own if is_alike else not stacks.shaping(obj))
        ):
            member.stretch, member.anchor = (
                family.stretches[at].tolist(),
                family.anchors[at].tolist(),
            )
        else:
            own_pose = poses[at]._replace(adjustment=adjustment)
            if obj == first and not shaped.is_own:
                member.snapshots, member.realizes = shaped.snapshots, shaped.realizes
            else:
                _, _, member.snapshots, member.realizes = _shape(
                    obj, slot, genome, request, own_pose, as_worn, False
                )
        layout.members.append(member)
    return layout


def _stack_of(obj: bpy.types.Object) -> list[str]:
    return [each.type for each in stacks.shaping(obj)] if obj.modifiers else []


class _Shaped(NamedTuple):
    laid: Laid
    # Whether it is for the corners of the object's own mesh. If not, a modifier needs snapshots.
    is_own: bool
    snapshots: list[Floats]
    realizes: bool = False


def _shape(
    obj: bpy.types.Object,
    slot: int | None,
    genome: Genome,
    request: Request,
    pose: Pose,
    as_worn: bool,
    may_be_own: bool,
) -> _Shaped:
    """Lay the pattern on the object as its modifiers shape it."""
    shaping, lay = stacks.shaping(obj), worn.lay if as_worn else placement.lay
    if obj.type == "MESH" and not shaping and obj.data.polygons:
        laid = lay(obj, obj.data, slot, genome, request, pose)
        return _Shaped(laid, may_be_own, [laid.vectors])
    carrying = [
        each for each in obj.modifiers if as_worn and each.name.startswith(targets.PLACEMENT)
    ]
    others = [each for each in obj.modifiers if each not in (*shaping, *carrying)]
    snapshots, realizes, first = [], False, None
    for in_viewport in (False, True) if stacks.differs_in_viewport(obj) else (False,):
        with stacks.stand_in(obj, others, in_viewport) as copy:
            if realizes or (mesh := stacks.evaluated_or_empty(copy)) is None:
                # Nodes may give instances alone, and only real faces can hold coordinates.
                carriers.add_modifier(copy, Placement(carrier=targets.PLACEMENT), slot, [], True)
                mesh = stacks.evaluated_or_empty(copy)
                realizes = mesh is not None
                if mesh is None:
                    carriers.remove_modifier(copy, carriers.modifier_name(targets.PLACEMENT, slot))
                    break
            if may_be_own and first is None and not realizes:
                is_kept = stacks.keeps_faces(obj, mesh)
                if is_kept or stacks.only_refines(obj, mesh):
                    laid = lay(obj, mesh if is_kept else obj.data, slot, genome, request, pose)
                    return _Shaped(laid, True, [])
            laid = lay(obj, mesh, slot, genome, request, pose)
        first, request = first or laid, Request.repeating(laid.where)
        snapshots.append(laid.vectors)
    return _Shaped(first or placement.on_nothing(genome, request), False, snapshots, realizes)


def _uncarried(
    objects: Sequence[bpy.types.Object],
    slot: int | None,
    genome: Genome,
    request: Request,
    width: float | None,
) -> Layout:
    """A metaball has neither attributes nor modifiers, so it goes by its own coordinates."""
    if request.projection == Projection.UV:
        raise InputError("it has no UVs; choose another projection")
    width = width or max(*objects[0].dimensions, 1e-6)
    is_solid = request.projection == Projection.SOLID or (
        request.is_live and KINDS[genome.kind].has_solid
    )
    scale = tuple(placement.rounded(each / width) for each in mesh_data.scale_of(objects[0]))
    where = placement.sized(
        genome, Projection.SOLID if is_solid else Projection.BOX, width, scale=scale
    )
    return Layout(where, slot, Adjustment(), [Member(ObjectRef.of(each)) for each in objects])
