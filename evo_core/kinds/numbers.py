"""Mutate, blend and read a record whose fields a table of genes describes."""

from typing import Any, TypeVar

from ..catalog.genes import Genes
from ..support import fields
from ..support.arrays import Rng

# A NamedTuple.
Record = TypeVar("Record", bound=Any)


def fitted(record: Record, genes: Genes, **changes: float) -> Record:
    """With these changes, and every gene within its bounds."""
    values = record._asdict() | changes
    changed: Record = record._replace(
        **{name: gene.fitted(values[name]) for name, gene in genes.items()}
    )
    return changed


def mutated(
    record: Record, genes: Genes, rng: Rng, variation: float, chance: float = 0.35
) -> Record:
    changes = {}
    for name, gene in genes.items():
        if rng.random() < chance:
            value = getattr(record, name)
            # One more of three petals is a larger step than one more of thirty.
            span = (
                min(gene.high - gene.low, 1.2 * value + 2)
                if gene.is_whole
                else gene.high - gene.low
            )
            changes[name] = value + span * (0.02 + 0.3 * variation) * rng.normal()
    return fitted(record, genes, **changes)


def blended(first: Record, second: Record, genes: Genes, share: float) -> Record:
    changes = {
        name: (1 - share) * getattr(first, name) + share * getattr(second, name) for name in genes
    }
    return fitted(first, genes, **changes)


def read(data: dict[str, Any], genes: Genes) -> dict[str, Any]:
    return {
        name: fields.whole(data, name, int(gene.low), int(gene.high))
        if gene.is_whole
        else fields.number(data.get(name), name, gene.low, gene.high)
        for name, gene in genes.items()
    }
