"""What panels and the command line know of CPPNs. It imports nothing heavy."""

from ...catalog.kinds import KindInfo
from ..networks.options import NetworkOptions

COLORINGS = {
    "palette": ("Palette", "Color one output with a ramp"),
    "gray": ("Gray", "Show one output in gray"),
    "rgb": ("RGB", "Show three outputs as red, green and blue"),
    "hsv": ("HSV", "Show three outputs as brightness, hue and saturation, as Picbreeder does"),
}
MAX_LATENT, MAX_FOLDS, MIN_ZOOM, MAX_ZOOM = 10.0, 24, 0.05, 20.0


INFO = KindInfo(
    "CPPN",
    "Smoky and symmetric pictures from neural networks",
    families=(("any", "Any"), ("layered", "Layered"), ("neat", "NEAT")),
    sections=("network", "paint", "layout"),
    options=NetworkOptions,
)
