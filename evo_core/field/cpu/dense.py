"""A whole stack of dense tanh layers as one operation, whose neurons never leave the cache.

The table holds the number of hidden layers and their width, then each layer as rows of one number
for each neuron: its biases, and then the weights of each input in turn. The last layer is linear.
"""

from collections.abc import Sequence

from llvmlite import ir
from numba.core import cgutils

from ...support.limits import MAX_WIDTH
from .lanes import FLOATS, INT, Lanes, Table, has_wide_registers

INPUTS, OUTPUTS = 3, 4
# A table's width is a multiple of this.
GRANULE = 8

# A minimax fit of tanh(x) / x in powers of x * x, good to 2e-5, and quicker than the exact one.
_ABOVE = (668.634403, 76.5424905)  # The highest power's is 1.
_BELOW = (668.653691, 299.365557, 11.692974, 0.0368998797)
_SATURATED = 6.0


def _tanh(x: Lanes) -> Lanes:
    x = x.limited(_SATURATED)
    square = x * x
    return x * (square + _ABOVE[1]).multiply_add(square, _ABOVE[0]) / square.polynomial(_BELOW)


def layers(points: Sequence[Sequence[Lanes]], table: Table) -> list[list[Lanes]]:
    """Takes the inputs of a few vectors at once, so that each weight is loaded for all of them."""
    builder, vectors = table.builder, len(points)
    depth, width = table.whole(0), table.whole(1)
    group = GRANULE if has_wide_registers() else 2
    banks = [cgutils.alloca_once(builder, FLOATS, MAX_WIDTH * vectors) for _ in range(2)]
    below, above = (cgutils.alloca_once_value(builder, bank) for bank in banks)
    rows = cgutils.alloca_once_value(builder, table.moved(INT(2)).start)

    def cell(bank: ir.Value, neuron: ir.Value, offset: int) -> ir.Value:
        place = builder.add(builder.mul(neuron, INT(vectors)), INT(offset))
        return builder.gep(builder.load(bank), [place])

    def sums(first: ir.Value, count: int, inputs: ir.Value, stride: ir.Value) -> list[Lanes]:
        """Of `count` neurons, for each vector."""
        biases = Table(builder, builder.load(rows)).moved(first)
        totals = [
            cgutils.alloca_once_value(builder, biases[k // vectors].value)
            for k in range(count * vectors)
        ]
        with cgutils.for_range(builder, inputs) as loop:
            weights = biases.moved(builder.mul(builder.add(loop.index, INT(1)), stride))
            signals = [
                Lanes(builder, builder.load(cell(below, loop.index, k))) for k in range(vectors)
            ]
            for k, total in enumerate(totals):
                so_far = Lanes(builder, builder.load(total))
                builder.store(
                    signals[k % vectors].multiply_add(weights[k // vectors], so_far).value, total
                )
        return [Lanes(builder, builder.load(total)) for total in totals]

    for vector, inputs in enumerate(points):
        for index, lanes in enumerate(inputs):
            builder.store(lanes.value, cell(below, INT(index), vector))
    with cgutils.for_range(builder, depth) as layer:
        count = builder.select(builder.icmp_signed("==", layer.index, INT(0)), INT(INPUTS), width)
        with cgutils.for_range_slice(builder, INT(0), width, INT(group), INT) as (first, _):
            for k, total in enumerate(sums(first, group, count, width)):
                builder.store(_tanh(total).value, cell(above, first, k))
        size = builder.mul(builder.add(count, INT(1)), width)
        builder.store(builder.gep(builder.load(rows), [size]), rows)
        written, read = builder.load(above), builder.load(below)
        builder.store(written, below)
        builder.store(read, above)
    results = sums(INT(0), OUTPUTS, width, INT(OUTPUTS))
    return [results[vector::vectors] for vector in range(vectors)]
