import numpy as np

from evoloom.blender_data import bundled
from evoloom.evo_core import render
from evoloom.evo_core.fitting.genome import Shape, Shapes

EVERY_FORM = Shapes(
    60,
    40,
    (230, 220, 190, 255),
    (
        Shape("triangle", (200, 30, 30, 128), (-5.0, 2.0, 40.0, 2.0, 12.5, 33.3)),
        Shape("polygon", (20, 60, 200, 90), (30.0, 5.0, 50.0, 8.0, 66.0, 25.0, 45.0, 44.0, 28, 20)),
        Shape("rectangle", (10, 10, 10, 255), (12.3, 30.2, 8.1, 4.4)),
        Shape("rotated-rectangle", (255, 255, 255, 160), (30.0, 22.0, 16.0, 3.0, 25.0)),
        Shape("ellipse", (0, 140, 60, 128), (45.0, 12.0, 11.0, 6.0)),
        Shape("rotated-ellipse", (250, 180, 0, 200), (20.0, 14.0, 13.0, 4.0, -40.0)),
        Shape("circle", (120, 0, 160, 60), (44.0, 29.0, 8.5)),
    ),
)


def landscape(width=96, height=64):
    """A picture with gradients, edges and texture, which differs under every flip and turn."""
    y, x = (np.mgrid[:height, :width] + 0.5) / np.array([height, width])[:, None, None]
    pixels = np.stack([0.3 + 0.5 * y, 0.5 + 0.3 * y, 0.95 - 0.3 * y], axis=-1)
    pixels[np.hypot(1.5 * (x - 0.75), y - 0.28) < 0.16] = (1.0, 0.85, 0.2)
    hill = y > 0.6 + 0.14 * np.sin(7 * x)
    pixels[hill] = (np.sin(25 * x * y)[..., None] * 0.1 + (0.15, 0.4, 0.15))[hill]
    pixels[(abs(x - 0.2) < 0.07) & (abs(y - 0.55) < 0.2)] = (0.6, 0.1, 0.1)
    return pixels.astype(np.float32)


def picture(genome, side=None):
    return render(genome, genome.size(side))


def rmse(a, b):
    return 255 * float(np.sqrt(np.mean((a[..., :3] - b[..., :3]) ** 2)))


def write_image(path, pixels, dtype="uint8", tile=0, names=None, **attributes):
    oiio = bundled.open_image_io()
    pixels = np.ascontiguousarray(np.atleast_3d(pixels), np.float32)
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], dtype)
    spec.tile_width = spec.tile_height = tile
    if pixels.shape[2] == 2:
        spec.channelnames, spec.alpha_channel = ("Y", "A"), 1
    spec.channelnames = names or spec.channelnames
    for name, value in ({"oiio:UnassociatedAlpha": 1} | attributes).items():
        spec.attribute(name, value)
    output = oiio.ImageOutput.create(str(path))
    assert output.open(str(path), spec) and output.write_image(pixels) and output.close()
    return path
