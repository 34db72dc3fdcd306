"""A fit of shapes as SVG. It holds numbers alone, and no text of the user's."""

import math

from .genome import MEASURES, Rgba8, Shape, Shapes

FRAMES_PER_SECOND = 24


def write(genome: Shapes, size: tuple[int, int], frames: int | None = None, stamp: str = "") -> str:
    """With `frames`, the picture builds up as `Shapes.build_up` does, and then stays."""
    frame = f'width="{genome.width}" height="{genome.height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {genome.width} {genome.height}">',
        f"<desc>{f'Made with Evoloom {stamp}'.strip()}</desc>",
        f'<clipPath id="frame"><rect {frame}/></clipPath>',
        '<g clip-path="url(#frame)">',
    ]
    if genome.background[3]:
        lines.append(f"<rect {frame} {_fill(genome.background)}/>")
    for index, shape in enumerate(genome.shapes):
        tag, outline = _outline(shape)
        wait = math.floor(frames * math.sqrt(index / len(genome.shapes))) if frames else 0
        # Hidden until then, so that a viewer that plays nothing shows the whole picture.
        hide = (
            f'<set attributeName="visibility" to="hidden" dur="{wait / FRAMES_PER_SECOND:.3f}s"/>'
        )
        ending = f">{hide}</{tag}>" if wait else "/>"
        lines.append(f"<{tag} {outline} {_fill(shape.color)}{ending}")
    return "\n".join([*lines, "</g>", "</svg>", ""])


def _fill(color: Rgba8) -> str:
    opacity = f' fill-opacity="{color[3] / 255:.4f}"' if color[3] < 255 else ""
    return f'fill="#{bytes(color[:3]).hex()}"{opacity}'


def _outline(shape: Shape) -> tuple[str, str]:
    if shape.form not in MEASURES:
        corners = zip(shape.numbers[::2], shape.numbers[1::2], strict=True)
        points = " ".join(f"{x:.10g},{y:.10g}" for x, y in corners)
        return "polygon", f'points="{points}"'
    x, y, a, b, degrees = shape.frame()
    tag, sizes = "ellipse", {"cx": x, "cy": y, "rx": a, "ry": b}
    if shape.form == "circle":
        tag, sizes = "circle", {"cx": x, "cy": y, "r": a}
    elif "rectangle" in shape.form:
        tag, sizes = "rect", {"x": x - a, "y": y - b, "width": 2 * a, "height": 2 * b}
    turn = f' transform="rotate({degrees:.10g} {x:.10g} {y:.10g})"' if degrees else ""
    return tag, " ".join(f'{name}="{value:.10g}"' for name, value in sizes.items()) + turn
