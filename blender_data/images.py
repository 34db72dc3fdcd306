"""Images that are packed into the .blend file."""

from pathlib import Path

import bpy

from . import fingerprints


def discard(image: bpy.types.Image | None) -> None:
    """Remove one of Evoloom's images if it is unedited and only on show, at most."""
    if image and fingerprints.is_untouched(image) and image.users <= image.use_extra_user:
        bpy.data.images.remove(image)


def show(image: bpy.types.Image, name: str) -> None:
    """Open it in place of the last one shown under this name, in a new window if there is none."""
    earlier = [each for each in bpy.data.images if each.name.startswith(name) and each != image]
    if not bpy.app.background:
        windows = bpy.context.window_manager.windows
        areas = (area for window in windows for area in window.screen.areas)
        editors = [area for area in areas if area.type == "IMAGE_EDITOR"]
        area = next(
            (each for each in editors if each.spaces.active.image in [*earlier, None]), None
        )
        if area is None:
            bpy.ops.wm.window_new()
            area = windows[-1].screen.areas[0]
            area.ui_type = "IMAGE_EDITOR"
        area.spaces.active.image = image
        # A new window has no size until it has been drawn.
        bpy.app.timers.register(lambda: _fit_views(name), first_interval=0.2)
    for each in earlier:
        discard(each)
    image.name = name
    fingerprints.seal(image)


def _fit_views(name: str) -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            image = area.spaces.active.image if area.type == "IMAGE_EDITOR" else None
            if image and image.name.startswith(name):
                with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
                    bpy.ops.image.view_all(fit_view=True)


def pack(path: Path, is_data: bool) -> bpy.types.Image:
    image = bpy.data.images.load(str(path))
    # This goes by role, so it holds under any OCIO configuration.
    if is_data:
        image.colorspace_settings.is_data = True
    image.pack()
    image.name = path.stem
    image.filepath_raw = image.packed_files[0].filepath = f"//textures/{path.name}"
    fingerprints.seal(image)
    return image
