"""Tell whether an artist has changed something that Evoloom made."""

import hashlib
from collections.abc import Iterator
from typing import Any

import bpy

_KEY, _PIXELS_KEY = "evoloom_fingerprint", "evoloom_pixels"
# Bookkeeping, and what changes when an artist merely looks at a node tree.
_IGNORED = {
    "rna_type", "original", "users", "tag", "session_uid", "preview", "id_type", "name_full",
    "is_evaluated", "is_runtime_data", "is_editable", "use_extra_user", "use_nodes",
    "select", "location", "location_absolute", "width", "height", "dimensions", "hide",
    "show_options", "show_preview", "show_texture", "show_expanded", "paint_active_slot",
    "paint_clone_slot", "is_icon_visible", "is_inactive", "is_unavailable", "frame_current",
}  # fmt: skip
_PLAIN_TYPES = {"BOOLEAN", "INT", "FLOAT", "STRING", "ENUM"}


def seal(block: bpy.types.ID, is_fresh: bool = False) -> None:
    """If fresh, its images were sealed a moment ago, and their pixels are not hashed again."""
    if isinstance(block, bpy.types.Image) and not is_fresh:
        block[_PIXELS_KEY] = " ".join(each.hex() for each in _digests(block))
    block[_KEY] = _fingerprint(block, is_fresh or isinstance(block, bpy.types.Image))


def is_untouched(block: bpy.types.ID | None) -> bool:
    """Evoloom made it, and nobody has since edited, renamed, animated or protected it."""
    if block is None or _KEY not in block or block.library or block.asset_data:
        return False
    return bool(block[_KEY] == _fingerprint(block))


def of_array(values: Any) -> str:
    return hashlib.sha256(values.tobytes()).hexdigest()[:32]


def _fingerprint(block: bpy.types.ID, is_fresh: bool = False) -> str:
    if isinstance(block, bpy.types.Image):
        facts = _image(block, is_fresh)
    elif isinstance(block, bpy.types.Material):
        facts = _material(block, is_fresh)
    else:
        facts = iter([block.name, block.use_fake_user, *_tree(block)])
    return hashlib.sha256(repr(list(facts)).encode()).hexdigest()[:32]


def _digests(image: bpy.types.Image) -> list[bytes]:
    return [hashlib.sha256(file.packed_file.data).digest() for file in image.packed_files]


def _image(image: bpy.types.Image, is_fresh: bool) -> Iterator[Any]:
    yield image.name, image.use_fake_user, image.is_dirty, image.source
    yield image.colorspace_settings.name, image.alpha_mode
    yield [*map(bytes.fromhex, image[_PIXELS_KEY].split())] if is_fresh else _digests(image)


def _material(material: bpy.types.Material, is_fresh: bool) -> Iterator[Any]:
    tree = material.node_tree
    yield _values(material), bool(material.animation_data)
    for node in sorted(tree.nodes if tree else (), key=lambda node: node.name):
        yield _values(node), [_values(socket) for socket in (*node.inputs, *node.outputs)]
        if isinstance(node, bpy.types.ShaderNodeTexImage):
            is_ours = is_fresh or is_untouched(node.image)
            yield is_ours and node.image.name, _values(node.texture_mapping)
    if tree:
        yield from _tree(tree)


def _tree(tree: bpy.types.NodeTree) -> Iterator[Any]:
    """Links, numbers and ramps, in every group within. Quick enough for thousands of nodes."""
    yield bool(tree.animation_data)
    for node in sorted(tree.nodes, key=lambda node: node.name):
        values = (getattr(socket, "default_value", None) for socket in node.inputs)
        yield (
            node.name,
            node.mute,
            getattr(node, "operation", None),
            [_plain(each) for each in values],
        )
        if node.type == "VALTORGB":
            yield (
                _values(node.color_ramp),
                [_values(element) for element in node.color_ramp.elements],
            )
        elif node.type == "GROUP" and node.node_tree and not node.node_tree.name.startswith("glTF"):
            yield from _tree(node.node_tree)
    yield sorted(
        (
            link.from_node.name,
            link.from_socket.identifier,
            link.to_node.name,
            link.to_socket.identifier,
            link.is_muted,
        )
        for link in tree.links
    )


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return is_untouched(value)
    return value if value is None or isinstance(value, str | int | float) else tuple(value)


def _values(struct: bpy.types.bpy_struct) -> list[Any]:
    values = []
    for prop in struct.bl_rna.properties:
        name = prop.identifier
        if prop.type in _PLAIN_TYPES and not prop.is_readonly and name not in _IGNORED:
            value = getattr(struct, name)
            is_array = getattr(prop, "is_array", False)
            values.append(
                value[:] if is_array else sorted(value) if isinstance(value, set) else value
            )
    return values
