"""Strings of bits, a row for each individual: founders, children, and the values of genes."""

import numpy as np
from numpy.typing import NDArray

from ..evolution.engine import Scores, everyone
from ..support.arrays import Ints
from ..support.jit import kernel
from ..support.splitmix import RngState, below, rounded, shuffle_front, uniform

Dna = NDArray[np.uint8]

WEIGHTED, UNWEIGHTED, GRAY = range(3)


@kernel
def founders(rng: RngState, count: int, length: int, fill: int) -> Dna:
    """All 0, all 1, or random if `fill` is -1."""
    dna = np.empty((count, length), np.uint8)
    for member in range(count):
        for bit in range(length):
            dna[member, bit] = below(rng, 2) if fill < 0 else fill
    return dna


@kernel
def children(rng: RngState, dna: Dna, parents: Ints, cuts: int, per_mille: float, bias: int) -> Dna:
    """A mutation flips its bit or, if `bias` is a percentage, writes 0 that often and else 1."""
    length = dna.shape[1]
    born = np.empty((len(parents), length), np.uint8)
    gaps, cuts = everyone(length - 1), min(cuts, length - 1)
    ends = np.empty(cuts + 1, np.int32)
    for child in range(len(parents)):
        shuffle_front(rng, gaps, cuts)
        for cut in range(cuts + 1):  # An insertion sort: there are few.
            end, at = gaps[cut] + 1 if cut < cuts else length, cut
            while at and ends[at - 1] > end:
                ends[at] = ends[at - 1]
                at -= 1
            ends[at] = end
        start = 0
        for cut in range(cuts + 1):
            source, target = dna[parents[child, cut % 2], start:], born[child, start : ends[cut]]
            for bit in range(len(target)):
                target[bit] = source[bit]
            start = ends[cut]
        for _ in range(rounded(rng, length * per_mille / 1000)):
            bit = below(rng, length)
            born[child, bit] = 1 - born[child, bit] if bias < 0 else uniform(rng) * 100 >= bias
    return born


@kernel
def gene_values(dna: Dna, genes: int, coding: int) -> Scores:
    """From 0 to 100, for genes of equal length. One row for each individual."""
    length = dna.shape[1] // genes
    values = np.empty((len(dna), genes))
    for member in range(len(dna)):
        for gene in range(genes):
            bits = dna[member, gene * length : (gene + 1) * length]
            total = digit = 0
            if coding == UNWEIGHTED:
                for at in range(length):
                    total += bits[at]
                values[member, gene] = 100 * total / length
                continue
            for at in range(length):
                digit = digit ^ bits[at] if coding == GRAY else bits[at]
                total = 2 * total + digit
            values[member, gene] = 100 * total / ((1 << length) - 1)
    return values


@kernel
def survivors(elders: Dna, newborn: Dna, kept: Ints) -> Dna:
    """Rows of the two, as if they were one array."""
    dna = np.empty((len(kept), elders.shape[1]), np.uint8)
    for row in range(len(kept)):
        member, target = kept[row], dna[row]
        source = elders[member] if member < len(elders) else newborn[member - len(elders)]
        for bit in range(len(target)):
            target[bit] = source[bit]
    return dna
