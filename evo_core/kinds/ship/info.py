"""What panels know of ships. It imports nothing heavy."""

from ...catalog.genes import Gene
from ...catalog.kinds import KindInfo, Product

SHIP_CLASSES = {
    "fighter": "Fighter",
    "shuttle": "Shuttle",
    "freighter": "Freighter",
    "capital": "Capital Ship",
}
# Sizes are shares of the ship's length, and the networks vary the ship around them.
HULL = {
    "breadth": Gene(0.03, 0.22, "Breadth", "Half the hull's width"),
    "depth": Gene(0.025, 0.15, "Depth", "Half the hull's height"),
    "nose": Gene(0.08, 0.95, "Nose", "How far back the nose tapers"),
    "bluntness": Gene(0.08, 0.7, "Bluntness", "The size of the nose's tip"),
    "waist": Gene(0.0, 0.8, "Waist", "Narrow the middle"),
    "segments": Gene(4, 11, "Segments", "How many sections the hull has"),
    "facets": Gene(0.2, 0.9, "Facets", "From a box to a diamond, in cross-section"),
    "roundness": Gene(0.0, 1.0, "Round Engines", "Above one half, engines are round"),
}
WINGS = {
    "span": Gene(0.04, 0.55, "Span", "How far each wing reaches"),
    "chord": Gene(0.08, 0.55, "Chord", "The length of the wing's root"),
    "sweep": Gene(-0.6, 1.4, "Sweep", "Lean the wings backward or forward"),
    "engine_size": Gene(0.02, 0.08, "Nacelles", "The radius of the engines on the wings"),
}
FITTINGS = {
    "grain": Gene(
        0.035, 0.11, "Grain", "The size of plates and fittings; small reads as a large ship"
    ),
    "clutter": Gene(0.0, 1.0, "Clutter", "How much of the hull machinery covers"),
    "armament": Gene(0.0, 1.0, "Armament", "How many turrets there are"),
}
# The kinds of part that each section may grow. Append only: stored ships name them.
SHIP_PARTS = {
    "hull": ("spine", "keel", "sponsons", "prongs", "hammerhead", "engine_block"),
    "wings": (
        "wings", "second_wings", "canards", "winglets", "fins", "nacelles", "radiators", "ring",
    ),
    "fittings": (
        "cockpit", "bridge", "turrets", "guns", "intakes", "containers", "tanks", "antennae",
        "plates", "machinery", "windows", "asymmetry",
    ),
}  # fmt: skip
HULL_RELIEFS = {
    "none": ("None", "Leave the hull's shape to its networks"),
    "plating": ("Plating", "Raise stepped plates by the skin's height"),
    "organic": ("Organic", "Round the hull, and swell it by the skin's height"),
}
LIVERY = {
    "tile": Gene(0.05, 2.0, "Skin Size", "One copy of the skin, as a share of the ship's length"),
    "stripes": Gene(0.0, 1.0, "Stripes", "How much of the ship takes the accent color"),
}
MIN_SHIP_METERS, MAX_SHIP_METERS = 0.1, 20_000.0


SKIN_KINDS = ("art", "material", "cppn")

INFO = KindInfo(
    "Ship",
    "Game-ready spaceships",
    families=(("any", "Any"), *SHIP_CLASSES.items()),
    sections=("hull", "wings", "fittings", "livery"),
    product=Product.OBJECT,
)
