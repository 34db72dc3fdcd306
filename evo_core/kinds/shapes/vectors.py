"""SIMD values and raw pointers for numba.

A shape covers a few dozen rows, too few for the auto-vectorizer's loops to pay. These are values
that ordinary compiled code can hold, which the evaluator's `Lanes` are not. Operators work on
them lane by lane, and a number stands for a vector full of it.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_jitable,
    register_model,
    type_callable,
)

Vector: TypeAlias = Any
# Unlike an array, it is passed without counting references.
Pointer: TypeAlias = Any
Function = TypeVar("Function", bound=Callable[..., object])

_INT = ir.IntType(32)


def helper(function: Function) -> Function:
    """Compile it into the kernels that call it."""
    return cast(Function, register_jitable(error_model="numpy", forceinline=True)(function))


class _VectorType(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        self.ir = ir.VectorType(ir.FloatType(), width)
        super().__init__(f"evoloom_float32x{width}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, vector.ir)


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(lanes))


def _spread(context: Any, builder: Any, value: Any, given: Any, vector: _VectorType) -> Any:
    if given == vector:
        return value
    number = context.cast(builder, value, given, types.float32)
    first = builder.insert_element(vector.ir(ir.Undefined), number, _INT(0))
    return _shuffle(builder, first, first, [0] * vector.width)


def _choose(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=["contract"])


def _define(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    def infer(a: Any, b: Any) -> _VectorType | None:
        vectors = {each for each in (a, b) if isinstance(each, _VectorType)}
        return vectors.pop() if len(vectors) == 1 else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, *p, signature.return_type) for p in pairs))

    type_callable(function)(lambda context: infer)
    for pair in ((_VectorType,) * 2, (_VectorType, types.Number), (types.Number, _VectorType)):
        lower_builtin(function, *pair)(lower)


def lesser(a: Vector, b: Vector) -> Vector:
    raise NotImplementedError("only compiled code has vectors")


def greater(a: Vector, b: Vector) -> Vector:
    raise NotImplementedError("only compiled code has vectors")


_define(operator.add, _arithmetic("fadd"))
_define(operator.sub, _arithmetic("fsub"))
_define(operator.mul, _arithmetic("fmul"))
_define(operator.truediv, _arithmetic("fdiv"))
_define(lesser, _choose("<"))
_define(greater, _choose(">"))


def _call(builder: Any, name: str, value: Any) -> Any:
    signature = ir.FunctionType(value.type, [value.type])
    full_name = f"llvm.{name}.v{value.type.count}f32"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), [value]
    )


def _each_lane(name: str) -> Any:
    @intrinsic
    def apply(_: Any, vector: Any) -> Any:
        return vector(vector), lambda _c, builder, _s, values: _call(builder, name, values[0])

    return apply


def _across_lanes(emit: Callable[..., Any]) -> Any:
    @intrinsic
    def fold(_: Any, vector: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            (value,) = values
            while half := value.type.count // 2:
                parts = (list(range(start, start + half)) for start in (0, half))
                value = emit(builder, *(_shuffle(builder, value, value, part) for part in parts))
            return builder.extract_element(value, _INT(0))

        return types.float32(vector), lower

    return fold


root, ceiling = _each_lane("sqrt"), _each_lane("ceil")
total = _across_lanes(_arithmetic("fadd"))
least, greatest = _across_lanes(_choose("<")), _across_lanes(_choose(">"))


def _at(builder: Any, pointer: Any, index: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [index]), vector.as_pointer())


def _loader(width: int) -> Any:
    vector = _VectorType(width)

    @intrinsic
    def load(_: Any, pointer: Any, index: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.load(
                _at(builder, values[0], values[1], vector.ir), align=4, typ=vector.ir
            )

        return vector(types.CPointer(types.float32), types.intp), lower

    return load


load4, load8 = _loader(4), _loader(8)


@intrinsic
def store(_: Any, pointer: Any, index: Any, vector: Any) -> Any:
    """Through a pointer to int32, it truncates."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start, offset, value = values
        if pointer.dtype == types.int32:
            value = builder.fptosi(value, ir.VectorType(_INT, vector.width))
        builder.store(value, _at(builder, start, offset, value.type), align=4)

    return types.void(pointer, types.intp, vector), lower


@intrinsic
def four(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    vector = _VectorType(4)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = vector.ir(ir.Undefined)
        for index, value in enumerate(values):
            result = builder.insert_element(result, value, _INT(index))
        return result

    return vector(*[types.float32] * 4), lower


@intrinsic
def zero_to_fifteen(_: Any) -> Any:
    vector = _VectorType(16)
    return vector(), lambda *_: vector.ir([float(index) for index in range(16)])


@intrinsic
def joined(_: Any, first: Any, second: Any) -> Any:
    lanes = list(range(2 * first.width))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _shuffle(builder, values[0], values[1], lanes)

    return _VectorType(len(lanes))(first, first), lower


@intrinsic
def lane(_: Any, vector: Any, index: Any) -> Any:
    return types.float32(vector, types.int32), lambda _c, b, _s, values: b.extract_element(*values)


@intrinsic
def address(_: Any, array: Any) -> Any:
    """The caller must keep the array alive."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), lower


@intrinsic
def after(_: Any, pointer: Any, count: Any) -> Any:
    return pointer(pointer, types.intp), lambda _c, b, _s, values: b.gep(values[0], values[1:])
