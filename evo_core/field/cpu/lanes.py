"""Arithmetic on sixteen numbers at a time, for writing operation kernels.

A kernel is a plain Python function of `Lanes`. It runs once, while numba compiles the interpreter,
and each operator leaves one LLVM vector instruction behind. So SIMD never depends on the
auto-vectorizer, and LLVM splits the vectors for AVX2 or NEON.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

WIDTH = 16
INT = ir.IntType(32)
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
INTS = ir.VectorType(INT, WIDTH)


def has_wide_registers() -> bool:
    """AVX-512 has 32 registers that each hold a whole vector."""
    return "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2]


def splat(builder: ir.IRBuilder, scalar: ir.Value) -> ir.Value:
    blank = ir.Constant(ir.VectorType(scalar.type, WIDTH), ir.Undefined)
    first = builder.insert_element(blank, scalar, INT(0))
    return builder.shuffle_vector(first, blank, ir.Constant(INTS, None))


@dataclass(eq=False)
class Mask:
    """The result of a comparison."""

    builder: ir.IRBuilder
    value: ir.Value

    def choose(self, if_true: Lanes | float, if_false: Lanes | float) -> Lanes:
        choices = _floats(if_true), _floats(if_false)
        return Lanes(self.builder, self.builder.select(self.value, *choices))


def _floats(operand: Lanes | float) -> ir.Value:
    if isinstance(operand, Lanes):
        return operand.value
    return ir.Constant(FLOATS, [float(np.float32(operand))] * WIDTH)


def _arithmetic(instruction: str, swap: bool = False) -> Callable[[Lanes, Lanes | float], Lanes]:
    def method(self: Lanes, other: Lanes | float) -> Lanes:
        operands = (_floats(other), self.value) if swap else (self.value, _floats(other))
        return Lanes(self.builder, getattr(self.builder, instruction)(*operands))

    return method


def _comparison(symbol: str) -> Callable[[Lanes, Lanes | float], Mask]:
    def method(self: Lanes, other: Lanes | float) -> Mask:
        return Mask(self.builder, self.builder.fcmp_ordered(symbol, self.value, _floats(other)))

    return method


@dataclass(eq=False)
class Lanes:
    """Sixteen float32 values. Every comparison with NaN is false."""

    builder: ir.IRBuilder
    value: ir.Value

    __add__ = __radd__ = _arithmetic("fadd")
    __mul__ = __rmul__ = _arithmetic("fmul")
    __sub__ = _arithmetic("fsub")
    __rsub__ = _arithmetic("fsub", swap=True)
    __truediv__ = _arithmetic("fdiv")
    __rtruediv__ = _arithmetic("fdiv", swap=True)
    __lt__ = _comparison("<")
    __gt__ = _comparison(">")
    equals = _comparison("==")

    def _call(self, name: str, *others: Lanes | float) -> Lanes:
        operands = [self.value, *map(_floats, others)]
        signature = ir.FunctionType(FLOATS, [FLOATS] * len(operands))
        module = self.builder.module
        function = cgutils.get_or_insert_function(module, signature, f"llvm.{name}.v{WIDTH}f32")
        return Lanes(self.builder, self.builder.call(function, operands))

    def __neg__(self) -> Lanes:
        return Lanes(self.builder, self.builder.fneg(self.value))

    def __abs__(self) -> Lanes:
        return self._call("fabs")

    def floor(self) -> Lanes:
        return self._call("floor")

    def nearest(self) -> Lanes:
        return self._call("rint")

    def sqrt(self) -> Lanes:
        return self._call("sqrt")

    def multiply_add(self, factor: Lanes | float, addend: Lanes | float) -> Lanes:
        return self._call("fmuladd", factor, addend)

    def polynomial(self, coefficients: Sequence[float]) -> Lanes:
        total = self.filled(coefficients[-1])
        for coefficient in reversed(coefficients[:-1]):
            total = total.multiply_add(self, coefficient)
        return total

    def minimum(self, other: Lanes | float) -> Lanes:
        return (self < other).choose(self, other)

    def maximum(self, other: Lanes | float) -> Lanes:
        return (self > other).choose(self, other)

    def toward(self, other: Lanes, share: Lanes) -> Lanes:
        return (other - self).multiply_add(share, self)

    def clamp(self, low: float = 0.0, high: float = 1.0) -> Lanes:
        return self.maximum(low).minimum(high)

    def limited(self, size: float) -> Lanes:
        """Clamp to plus or minus `size` as integers, which leaves the multipliers free."""
        bits = self.bits().value
        for compare, end in ((self.builder.icmp_signed, size), (self.builder.icmp_unsigned, -size)):
            limit = self.filled(end).bits().value
            bits = self.builder.select(compare("<", bits, limit), bits, limit)
        return Bits(self.builder, bits).as_floats()

    def filled(self, number: float) -> Lanes:
        return Lanes(self.builder, _floats(number))

    def bits(self) -> Bits:
        return Bits(self.builder, self.builder.bitcast(self.value, INTS))

    def whole(self) -> Bits:
        """Truncate to integers. The clamp keeps the conversion defined for any input."""
        return Bits(self.builder, self.builder.fptosi(self.clamp(-2e9, 2e9).value, INTS))


def _integer_arithmetic(instruction: str) -> Callable[[Bits, Bits | int], Bits]:
    def method(self: Bits, other: Bits | int) -> Bits:
        operand = other.value if isinstance(other, Bits) else ir.Constant(INTS, [other] * WIDTH)
        return Bits(self.builder, getattr(self.builder, instruction)(self.value, operand))

    return method


@dataclass(eq=False)
class Bits:
    """Sixteen 32-bit integers that wrap around."""

    builder: ir.IRBuilder
    value: ir.Value

    __add__ = _integer_arithmetic("add")
    __sub__ = _integer_arithmetic("sub")
    __mul__ = _integer_arithmetic("mul")
    __and__ = _integer_arithmetic("and_")
    __or__ = _integer_arithmetic("or_")
    __xor__ = _integer_arithmetic("xor")
    __lshift__ = _integer_arithmetic("shl")
    __rshift__ = _integer_arithmetic("lshr")
    signed_shift = _integer_arithmetic("ashr")

    def __lt__(self, limit: int) -> Mask:
        limits = ir.Constant(INTS, [limit] * WIDTH)
        return Mask(self.builder, self.builder.icmp_unsigned("<", self.value, limits))

    def rotated(self, count: int) -> Bits:
        return (self << count) | (self >> (32 - count))

    def as_floats(self) -> Lanes:
        """The floats that have these bits."""
        return Lanes(self.builder, self.builder.bitcast(self.value, FLOATS))

    def signed(self) -> Lanes:
        """The floats that have these values."""
        return Lanes(self.builder, self.builder.sitofp(self.value, FLOATS))


@dataclass(eq=False)
class Table:
    """Numbers that all lanes share, such as a ramp's stops."""

    builder: ir.IRBuilder
    start: ir.Value

    def __getitem__(self, index: int) -> Lanes:
        number = self.builder.load(self.builder.gep(self.start, [INT(index)]))
        return Lanes(self.builder, splat(self.builder, number))

    def after(self, count: Lanes) -> Table:
        return self.moved(_first_integer(count))

    def moved(self, count: ir.Value) -> Table:
        return Table(self.builder, self.builder.gep(self.start, [count]))

    def whole(self, index: int) -> ir.Value:
        return _first_integer(self[index])


def _first_integer(lanes: Lanes) -> ir.Value:
    return lanes.builder.fptosi(lanes.builder.extract_element(lanes.value, INT(0)), INT)


def repeat(
    count: Lanes, state: Sequence[Lanes], step: Callable[..., Sequence[Lanes]]
) -> list[Lanes]:
    """Loop at run time: `state = step(index, *state)`. All lanes must hold the same count."""
    builder = count.builder
    cells = [cgutils.alloca_once_value(builder, lanes.value) for lanes in state]

    def current() -> list[Lanes]:
        return [Lanes(builder, builder.load(cell)) for cell in cells]

    with cgutils.for_range(builder, _first_integer(count)) as loop:
        index = Lanes(builder, splat(builder, builder.sitofp(loop.index, ir.FloatType())))
        for cell, lanes in zip(cells, step(index, *current()), strict=True):
            builder.store(lanes.value, cell)
    return current()
