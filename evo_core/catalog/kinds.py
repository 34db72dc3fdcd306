"""What the interface knows of a kind without loading it."""

from enum import StrEnum
from typing import NamedTuple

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


class Product(StrEnum):
    """What a candidate becomes in a scene."""

    MATERIAL = "material"
    OBJECT = "object"


class KindInfo(NamedTuple):
    label: str
    description: str
    # Priors for random genomes, by name and label.
    families: tuple[tuple[str, str], ...] = (("any", "Any"),)
    # Parts of the genome that can be locked.
    sections: tuple[str, ...] = ()
    # The dataclass that `Steering.options` holds for it.
    options: type | None = None
    product: Product = Product.MATERIAL
    has_solid: bool = False
    # Whether its Print view is artwork with alpha.
    has_print: bool = False
