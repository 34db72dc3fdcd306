"""What an artist sets before breeding. Imports nothing heavy, so panels can list the choices."""

from dataclasses import dataclass
from typing import NamedTuple

from .support.errors import InputError


class Symbol(NamedTuple):
    """A function or terminal of Art trees."""

    arity: int
    label: str
    description: str


CLASSIC_SYMBOLS = {
    "abs": Symbol(1, "Absolute", "Mirror lines and creases"),
    "cos": Symbol(1, "Cosine", "Waves"),
    "sin": Symbol(1, "Sine", "Waves"),
    "add": Symbol(2, "Add", "One pattern over another"),
    "sub": Symbol(2, "Subtract", "One pattern against another"),
    "mul": Symbol(2, "Multiply", "One pattern scaled by another"),
    "div": Symbol(2, "Divide", "Pinches and fans"),
}
RICH_SYMBOLS = {
    "radius": Symbol(0, "Radius", "Rings around the center"),
    "angle": Symbol(0, "Angle", "Rays and spirals"),
    "z": Symbol(0, "Z", "Depth, which Slice moves through"),
    "min": Symbol(2, "Minimum", "Cut-out shapes"),
    "max": Symbol(2, "Maximum", "Overlapping shapes"),
    "pow": Symbol(2, "Power", "Curves that steepen"),
    "tanh": Symbol(1, "Tanh", "Soft steps"),
    "gaussian": Symbol(1, "Gaussian", "Glows and ridges"),
    "fract": Symbol(1, "Fraction", "Repeats with hard edges"),
    "floor": Symbol(1, "Floor", "Mosaics and terraces"),
    "sqrt": Symbol(1, "Square Root", "Rounded shoulders"),
}
SYMBOLS = CLASSIC_SYMBOLS | RICH_SYMBOLS

# Of neurons, by name and label. Gaussian and Sigmoid run from -1 to 1, as Picbreeder's do.
ACTIVATIONS = {
    "sin": "Sine",
    "cos": "Cosine",
    "gaussian": "Gaussian",
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "abs": "Absolute",
    "linear": "Linear",
    "relu": "Ramp",
    "triangle": "Zigzag",
}
COLORINGS = {
    "palette": ("Palette", "Color one output with a ramp"),
    "gray": ("Gray", "Show one output in gray"),
    "rgb": ("RGB", "Show three outputs as red, green and blue"),
    "hsv": ("HSV", "Show three outputs as brightness, hue and saturation, as Picbreeder does"),
}
MAX_DEPTH, MAX_WIDTH = 16, 64
LATENTS = 8
MAX_LATENT, MAX_FOLDS, MIN_ZOOM, MAX_ZOOM = 10.0, 24, 0.05, 20.0

MUTATION_TYPES = ("subtrees", "nodes", "both")
MAX_FREQUENCY = 100.0
MAX_RELIEF = 50.0
MAX_SLICE = 1000.0

Rgb = tuple[float, float, float]
# Position, then linear red, green and blue.
Stop = tuple[float, float, float, float]
Palette = tuple[Stop, ...]


@dataclass(frozen=True)
class ArtStyle:
    """How an Art tree's values become colors. Without a palette, three sines do it."""

    frequency: float = 1.0
    black_and_white: bool = False
    invert: bool = False
    palette: Palette | None = None
    slice: float = 0.0
    # How far its value raises the surface, in percent of the picture's shorter side.
    relief: float = 0.0
    seamless: bool = False


@dataclass(frozen=True)
class Steering:
    # The chance that a crossed child also mutates.
    mutation_rate: float = 0.5
    # How different from its parents a child looks.
    variation: float = 0.5
    family: str = "any"
    locks: frozenset[str] = frozenset()
    mutation_type: str = "both"
    functions: frozenset[str] = frozenset(CLASSIC_SYMBOLS)
    style: ArtStyle = ArtStyle()
    # Of random layered networks.
    depth: int = 6
    width: int = 16
    activations: frozenset[str] = frozenset(ACTIVATIONS)

    def __post_init__(self) -> None:
        for name in ("locks", "functions", "activations"):
            object.__setattr__(self, name, frozenset(getattr(self, name)))
        if not self.activations:
            raise InputError("switch on at least one activation")
        for name in self.activations:
            require_choice("activation", name, tuple(ACTIVATIONS))
        for name, most in (("depth", MAX_DEPTH), ("width", MAX_WIDTH)):
            if getattr(self, name) not in range(1, most + 1):
                raise InputError(f"{name} must be from 1 to {most}, not {getattr(self, name)}")
        for name in ("mutation_rate", "variation"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {getattr(self, name)}")
        require_choice("mutation type", self.mutation_type, MUTATION_TYPES)
        for name in self.functions:
            require_choice("function", name, tuple(SYMBOLS))


def require_choice(what: str, given: object, choices: tuple[str, ...]) -> None:
    if given not in choices:
        offer = f"choose from {', '.join(choices)}" if choices else "there are none to choose from"
        raise InputError(f"unknown {what} {given!r:.40}; {offer}")
