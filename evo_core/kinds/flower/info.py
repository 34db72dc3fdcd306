"""What panels know of flowers. It imports nothing heavy."""

from ...catalog.genes import Gene
from ...catalog.kinds import KindInfo, Product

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


INFO = KindInfo(
    "Flower",
    "Flowers, as cut-out pictures and as models",
    sections=("network", "petals", "paint"),
    product=Product.OBJECT,
    has_print=True,
)
