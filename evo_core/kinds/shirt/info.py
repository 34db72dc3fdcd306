"""What panels know of shirts. It imports nothing heavy."""

from ...catalog.kinds import KindInfo, Product

PRINT_LAYOUTS = {"single": "Single", "badge": "Badge", "trio": "Trio", "wreath": "Wreath"}


INFO = KindInfo(
    "Shirt",
    "T-shirts with a flower print",
    sections=("flower", "cloth", "layout"),
    product=Product.OBJECT,
    has_print=True,
)
