"""The interpreter's inner loops, assembled from the operation table as numba intrinsics."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .lanes import FLOATS, INT, WIDTH, Lanes, Table, splat
from .operations import OPERATIONS, Operation

# Vectors per turn of an operation's loop. Few turns keep the next dispatch predictable.
_UNROLL = 4
GRANULE = _UNROLL * WIDTH

_INDEX = ir.IntType(64)
_FLOAT_POINTER = ir.FloatType().as_pointer()
_WORD_POINTER = INT.as_pointer()


class _Place:
    """A tape's place, as a pointer that steps from vector to vector."""

    def __init__(self, builder: ir.IRBuilder, memory: ir.Value, words: ir.Value, at: int) -> None:
        offset, self.step = (builder.load(builder.gep(words, [INT(at + k)])) for k in (0, 1))
        self.builder = builder
        self.cursor = cgutils.alloca_once_value(builder, builder.gep(memory, [offset]))

    def _advance(self) -> ir.Value:
        here = self.builder.load(self.cursor)
        self.builder.store(self.builder.gep(here, [self.step]), self.cursor)
        return self.builder.bitcast(here, FLOATS.as_pointer())

    def read(self) -> Lanes:
        return Lanes(self.builder, self.builder.load(self._advance(), align=4))

    def write(self, lanes: Lanes) -> None:
        self.builder.store(lanes.value, self._advance(), align=4)


def _emit_operation(builder: ir.IRBuilder, operation: Operation, words: ir.Value) -> ir.Value:
    _, memory, numbers, granules = builder.function.args
    count = operation.results + operation.arity
    places = [_Place(builder, memory, words, 1 + 2 * index) for index in range(count)]
    unroll = _UNROLL if operation.results == 1 else 1
    with cgutils.for_range(builder, builder.mul(granules, _INDEX(_UNROLL // unroll))):
        batch = []
        for _ in range(unroll):
            operands: list[Any] = [place.read() for place in places[operation.results :]]
            if operation.reads_table:
                operands[-1] = Table(builder, numbers).after(operands[-1])
            results = operation.kernel(*operands)
            batch.append([results] if isinstance(results, Lanes) else results)
        for results in batch:
            for place, lanes in zip(places[: operation.results], results, strict=True):
                place.write(lanes)
    return builder.gep(words, [INT(1 + 2 * count)])


def _interpreter(module: ir.Module) -> ir.Function:
    signature = ir.FunctionType(
        ir.VoidType(), [_WORD_POINTER, _FLOAT_POINTER, _FLOAT_POINTER, _INDEX]
    )
    function = cgutils.get_or_insert_function(module, signature, "evoloom_interpret")
    if function.blocks:
        return function
    function.linkage = "internal"
    function.attributes.add("noinline")
    builder = ir.IRBuilder(function.append_basic_block())
    cursor = cgutils.alloca_once_value(builder, function.args[0])
    fetch, stop = function.append_basic_block(), function.append_basic_block()
    builder.branch(fetch)
    builder.position_at_end(fetch)
    words = builder.load(cursor)
    switch = builder.switch(builder.load(words), stop)
    for code, operation in enumerate(OPERATIONS):
        builder.position_at_end(function.append_basic_block(operation.name))
        switch.add_case(INT(code), builder.block)
        builder.store(_emit_operation(builder, operation, words), cursor)
        builder.branch(fetch)
    builder.position_at_end(stop)
    builder.ret_void()
    return function


def _pointers(emit: Callable[..., object], argument_types: Sequence[Any]) -> tuple[Any, Any]:
    """Type an intrinsic whose `emit` takes arrays as pointers to their first items."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        emit(
            builder,
            *(
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else context.cast(builder, value, kind, types.int64)
                for kind, value in zip(signature.args, arguments, strict=True)
            ),
        )
        return context.get_dummy_value()

    return types.void(*argument_types), generate


@intrinsic
def interpret(_typing: Any, words: Any, start: Any, memory: Any, numbers: Any, points: Any) -> Any:
    """Run the instructions from `words[start]` on the first `points` of each slot."""

    def emit(builder: ir.IRBuilder, words: Any, start: Any, memory: Any, numbers: Any, n: Any) -> None:
        granules = builder.udiv(builder.add(n, _INDEX(GRANULE - 1)), _INDEX(GRANULE))
        arguments = [builder.gep(words, [start]), memory, numbers, granules]
        builder.call(_interpreter(builder.module), arguments)

    return _pointers(emit, (words, start, memory, numbers, points))


@intrinsic
def spread(_typing: Any, source: Any, index: Any, memory: Any, offset: Any) -> Any:
    """Fill the vector at `memory[offset]` with `source[index]`."""

    def emit(builder: ir.IRBuilder, source: Any, index: Any, memory: Any, offset: Any) -> None:
        vector = splat(builder, builder.load(builder.gep(source, [index])))
        builder.store(vector, _vector_at(builder, memory, offset, vector), align=4)

    return _pointers(emit, (source, index, memory, offset))


def _vector_at(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value, like: ir.Value) -> Any:
    return builder.bitcast(builder.gep(floats, [offset]), like.type.as_pointer())


def _join(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, order: Sequence[int]) -> ir.Value:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INT, len(order)), list(order)))


@intrinsic
def store_quads(
    _typing: Any, words: Any, start: Any, memory: Any, out: Any, offset: Any, vectors: Any
) -> Any:
    """Interleave the four places from `words[start]` into `out`, with 0 for NaN and infinity."""

    def emit(
        builder: ir.IRBuilder, words: Any, start: Any, memory: Any, out: Any, offset: Any, n: Any
    ) -> None:
        places = [_Place(builder, memory, builder.gep(words, [start]), 2 * k) for k in range(4)]
        with cgutils.for_range(builder, n) as loop:
            lanes = [place.read() for place in places]
            a, b, c, d = ((abs(each) < math.inf).choose(each, 0.0).value for each in lanes)
            halves = _join(builder, a, b, range(2 * WIDTH)), _join(builder, c, d, range(2 * WIDTH))
            quads = _join(builder, *halves, [k % 4 * WIDTH + k // 4 for k in range(4 * WIDTH)])
            at = builder.add(offset, builder.mul(loop.index, _INDEX(4 * WIDTH)))
            builder.store(quads, _vector_at(builder, out, at, quads), align=4)

    return _pointers(emit, (words, start, memory, out, offset, vectors))
