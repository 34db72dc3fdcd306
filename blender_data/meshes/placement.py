"""How a pattern is laid on an object so that it comes out at its real size."""

from typing import NamedTuple

import bpy
import numpy as np

from ...evo_core.catalog.projections import Projection
from ...evo_core.geometry.mesh import Mesh
from ...evo_core.kinds.base import Genome
from ...evo_core.kinds.registry import KINDS, get_stored_kind
from ...evo_core.support.arrays import Floats
from ...evo_core.support.errors import InputError
from . import mesh_data, targets

_Triple = tuple[float, ...]


class Placement(NamedTuple):
    """The pattern's vector is `source * scale + offset`, from the UVs or the rest position."""

    projection: Projection = Projection.UV
    scale: _Triple = (1.0, 1.0, 1.0)
    offset: _Triple = (0.0, 0.0, 0.0)
    # What a height of 1 stands for, in scene units.
    relief: float = 0.0
    # How wide one copy of the pattern is, in scene units.
    width: float = 1.0

    def from_generated(self, obj: bpy.types.Object) -> "Placement":
        """For shaders, where Generated coordinates are what sticks to a deforming mesh."""
        if self.projection == Projection.UV:
            return self
        size, center = np.array(obj.data.texspace_size), np.array(obj.data.texspace_location)
        scale, offset = 2 * size * self.scale, (center - size) * self.scale + self.offset
        return self._replace(scale=tuple(scale.tolist()), offset=tuple(offset.tolist()))

    def vectors(self, source: Floats) -> Floats:
        padded = np.pad(source, ((0, 0), (0, 1))) if source.shape[1] == 2 else source
        scale, offset = np.array([self.scale, self.offset], np.float32)
        return np.asarray(padded * scale + offset)

    def arrays(self, obj: bpy.types.Object, mesh: bpy.types.Mesh, slot: int | None = None) -> Mesh:
        """`mesh` is the object's own, or an evaluated one."""
        triangles = mesh_data.triangles(mesh, slot)
        if not len(triangles):
            raise InputError("no face uses its active material slot")
        positions = mesh_data.positions(mesh)[mesh_data.corner_vertices(mesh)]
        source = (
            mesh_data.uvs(mesh, mesh_data.render_uv_map(obj) or "")
            if self.projection == Projection.UV
            else positions
        )
        normals = mesh_data.floats(mesh.corner_normals, "vector", 3)
        return Mesh(triangles, positions, normals, self.vectors(source), mesh_data.scale_of(obj))


def on(
    obj: bpy.types.Object,
    genome: Genome,
    projection: Projection = Projection.AUTO,
    prefer_solid: bool = False,
) -> Placement:
    """A pattern with no size of its own covers the UV square, or the object, once."""
    meters, relief = get_stored_kind(genome.kind).physical_size(genome)
    if projection == Projection.AUTO and prefer_solid and KINDS[genome.kind].has_solid:
        projection = Projection.SOLID
    spans = _uv_spans(obj) if projection in (Projection.AUTO, Projection.UV) else None
    if projection == Projection.UV and spans is None:
        raise InputError("it has no UVs; unwrap it, or choose another projection")
    projection = (
        Projection.UV if spans else Projection.BOX if projection == Projection.AUTO else projection
    )
    stretch, offset = mesh_data.scale_of(obj).astype(float), np.zeros(3)

    if meters is not None:
        width = meters / bpy.context.scene.unit_settings.scale_length
        scale = stretch / width
        if spans:
            # Where the UVs wrap around, as on a cylinder, only whole repeats hide the seam.
            repeats = (
                max(round(span / width), 1) if wraps else span / width for span, wraps in spans
            )
            scale = np.array([*repeats, 1.0])
    elif spans:
        width, scale = (spans[0][0] * spans[1][0]) ** 0.5, np.ones(3)
    else:
        width = max(
            float((2 * np.array(obj.data.texspace_size) * stretch * _has_extent(obj)).max()), 1e-6
        )
        scale = stretch / width
        offset = 0.5 - np.array(obj.data.texspace_location) * scale
    return Placement(
        projection,
        tuple(map(_rounded, scale)),
        tuple(map(_rounded, offset)),
        _rounded(relief * width),
        _rounded(width),
    )


def matching(obj: bpy.types.Object, genome: Genome, projection: Projection) -> Placement:
    """For bakes and displacement, Auto follows the Evoloom material that the object already has."""
    material = obj.active_material
    worn = (
        material.get(targets.PROJECTION_PROPERTY)
        if material and projection == Projection.AUTO
        else None
    )
    if worn == Projection.BOX or (worn == Projection.UV and mesh_data.render_uv_map(obj)):
        projection = Projection(worn)
    return on(obj, genome, projection, prefer_solid=True)


def _has_extent(obj: bpy.types.Object) -> list[bool]:
    """Blender gives a flat object's texture space a thickness of 2."""
    return [side > 1e-9 for side in obj.dimensions]


def _rounded(number: float) -> float:
    """Objects that agree this closely share a material."""
    return float(f"{number:.4g}")


def _uv_spans(obj: bpy.types.Object) -> list[tuple[float, bool]] | None:
    """For u and for v: the length on the surface of one unit, and whether it wraps around."""
    name = mesh_data.render_uv_map(obj)
    if name is None:
        return None
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    mesh = obj.data.copy() if obj.mode == "EDIT" else obj.data  # Edit Mode hides the UVs.
    try:
        if not mesh.polygons:
            return None
        uvs, corners, vertices = (
            mesh_data.uvs(mesh, name),
            mesh_data.triangles(mesh),
            mesh_data.corner_vertices(mesh),
        )
        positions = mesh_data.positions(mesh) * mesh_data.scale_of(obj)
    finally:
        if mesh != obj.data:
            bpy.data.meshes.remove(mesh)
    corners = corners[:: len(corners) // 50_000 + 1]
    sides, steps = (
        each[:, 1:] - each[:, :1] for each in (positions[vertices[corners]], uvs[corners])
    )
    area = np.abs(np.linalg.det(steps)).sum()
    if not area > 1e-9:
        return None
    spans = []
    for axis in (0, 1):
        along = sides[:, 0] * steps[:, 1, [1 - axis]] - sides[:, 1] * steps[:, 0, [1 - axis]]
        at_start, at_end = (vertices[np.abs(uvs[:, axis] - end) < 1e-4] for end in (0, 1))
        wraps = len(np.intersect1d(at_start, at_end)) > 1
        spans.append((float(np.linalg.norm(along, axis=1).sum() / area), wraps))
    return spans
