"""Names for colors, which are linear Rec.709 throughout the core."""

Rgb = tuple[float, float, float]
# Position, then linear red, green and blue.
Stop = tuple[float, float, float, float]
Palette = tuple[Stop, ...]
