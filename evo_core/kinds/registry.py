"""The registry of kinds. A kind's module is imported only when it is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from ..catalog.genes import SHIP_CLASSES
from ..steering import require_choice

if TYPE_CHECKING:
    from .base import Kind


class KindInfo(NamedTuple):
    """What the interface needs to know without loading the kind."""

    label: str
    description: str
    # Priors for random genomes, by name and label.
    families: tuple[tuple[str, str], ...] = (("any", "Any"),)
    # Parts of the genome that can be locked.
    sections: tuple[str, ...] = ()
    has_solid: bool = False
    # Whether it is a ModelKind, which Apply adds to the scene as an object.
    has_model: bool = False
    # Whether its Print view is artwork with alpha.
    has_print: bool = False


# Each key names a module here that defines KIND. Append only: .blend files store the position.
KINDS = {
    "art": KindInfo("Art", "Abstract pictures from function trees"),
    "material": KindInfo(
        "Material",
        "Tileable PBR surfaces",
        families=(
            ("any", "Any"),
            ("stone", "Stone"),
            ("brick", "Brick & Tile"),
            ("wood", "Wood"),
            ("marble", "Marble"),
            ("ground", "Ground"),
            ("organic", "Organic"),
            ("fabric", "Fabric"),
            ("metal", "Metal"),
            ("scifi", "Sci-Fi"),
        ),
        sections=("pattern", "palette", "finish", "scale"),
        has_solid=True,
    ),
    "cppn": KindInfo(
        "CPPN",
        "Smoky and symmetric pictures from neural networks",
        families=(("any", "Any"), ("layered", "Layered"), ("neat", "NEAT")),
        sections=("network", "paint", "layout"),
    ),
    "flower": KindInfo(
        "Flower",
        "Flowers, as cut-out pictures and as models",
        sections=("network", "petals", "paint"),
        has_print=True,
        has_model=True,
    ),
    "shirt": KindInfo(
        "Shirt",
        "T-shirts with a flower print",
        sections=("flower", "cloth", "layout"),
        has_print=True,
        has_model=True,
    ),
    "ship": KindInfo(
        "Ship",
        "Game-ready spaceships",
        families=(("any", "Any"), *SHIP_CLASSES.items()),
        sections=("hull", "wings", "fittings", "livery"),
        has_model=True,
    ),
}
# Genomes that are fitted to a photo, and have no grid.
FITTED_KINDS = ("shapes",)
DEFAULT_KIND = "material"

# Ways to look at any genome, by name and label.
VIEWS = {
    "picture": "Picture",
    "ball": "3D",
    "tiled": "Tiled 3 x 3",
    "basecolor": "Base Color",
    "roughness": "Roughness",
    "metallic": "Metallic",
    "normal": "Normal",
    "height": "Height",
    "ao": "Ambient Occlusion",
    "emission": "Emission",
    "print": "Print",
}


def get_kind(name: str) -> "Kind[Any]":
    require_choice("kind", name, (*KINDS, *FITTED_KINDS))
    kind: Kind[Any] = import_module(f".{name}", __package__).KIND
    return kind
