"""Numbers that are both genes and controls. Imports nothing heavy, so panels can list them."""

from typing import NamedTuple


class Gene(NamedTuple):
    """Whole bounds make a whole number."""

    low: float
    high: float
    label: str
    description: str

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int)

    def fitted(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return round(value) if self.is_whole else round(float(value), 4)


Genes = dict[str, Gene]

PETALS = {
    "count": Gene(3, 40, "Petals", "How many petals each layer has"),
    "layers": Gene(1, 7, "Layers", "How many rings of petals there are"),
    "layer_scale": Gene(0.5, 0.97, "Layer Scale", "The size of each layer, against the one behind"),
    "width": Gene(0.6, 1.85, "Width", "Above 1, petals overlap their neighbors"),
    "tip": Gene(0.0, 1.0, "Tip", "From blunt to pointed"),
    "notch": Gene(0.0, 1.0, "Notch", "Cut into the tip, toward a heart shape"),
    "fringe": Gene(0.0, 1.0, "Fringe", "Give the edge teeth"),
    "cup": Gene(0.0, 1.0, "Cup", "Close the petals of the model into a bowl"),
    "center": Gene(0.04, 0.45, "Center", "The radius of the center"),
    "stamens": Gene(0.0, 1.0, "Stamens", "How far the stamens reach"),
    "markings": Gene(0.0, 1.0, "Markings", "How strongly the network marks the petals"),
}

PRINT_LAYOUTS = {"single": "Single", "badge": "Badge", "trio": "Trio", "wreath": "Wreath"}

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
MIN_TRIANGLES, MAX_TRIANGLES, DEFAULT_TRIANGLES = 2000, 1_000_000, 20_000
