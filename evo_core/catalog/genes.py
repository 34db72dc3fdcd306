"""Numbers that are both genes and controls."""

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
