"""What panels and the command line know of materials. It imports nothing heavy."""

from ...catalog.kinds import KindInfo

_FAMILIES = {
    "any": "Any",
    "stone": "Stone",
    "brick": "Brick & Tile",
    "wood": "Wood",
    "marble": "Marble",
    "ground": "Ground",
    "organic": "Organic",
    "fabric": "Fabric",
    "metal": "Metal",
    "scifi": "Sci-Fi",
}

INFO = KindInfo(
    "Material",
    "Tileable PBR surfaces",
    families=tuple(_FAMILIES.items()),
    sections=("pattern", "palette", "finish", "scale"),
    has_solid=True,
)
