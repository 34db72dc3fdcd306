"""Branch-free kernels for the functions of Blender's Math node.

The polynomials are minimax fits, good to float32 rounding on their intervals.
"""

import math

from .lanes import Lanes, Table, repeat

# Adding this leaves a whole number in the low bits of a float.
_LOW_BITS = 1.5 * 2**23
_SINE = (3.14159258, -5.16770688, 2.55003138, -0.598045171, 0.0772201234)
_EXP2 = (1.0, 0.693146978, 0.240222421, 0.0555073375, 0.00967151291, 0.00132647269)
_ATANH = (1.0, 1 / 3, 1 / 5, 1 / 7, 1 / 9)
_ARCTANGENT = (
    0.999999336, -0.333298608, 0.199465657, -0.139086296,
    0.0964219734, -0.0559123268, 0.0218629579, -0.00405456723,
)  # fmt: skip
_ROOT_HALF_BITS = 0x3F3504F3


def _sine_of_half_turns(half_turns: Lanes) -> Lanes:
    # This reduction costs one rounding of the argument, and stays bounded however large that is.
    whole = half_turns.nearest()
    sign = (whole + _LOW_BITS).bits() << 31
    rest = half_turns - whole
    return (rest.bits() ^ sign).as_floats() * (rest * rest).polynomial(_SINE)


def sine(x: Lanes) -> Lanes:
    return _sine_of_half_turns(x * (1 / math.pi))


def cosine(x: Lanes) -> Lanes:
    return _sine_of_half_turns(x.multiply_add(1 / math.pi, 0.5))


def tangent(x: Lanes) -> Lanes:
    return divide(sine(x), cosine(x))


def arctangent2(y: Lanes, x: Lanes) -> Lanes:
    slope = divide(abs(y).minimum(abs(x)), abs(y).maximum(abs(x)))
    angle = slope * (slope * slope).polynomial(_ARCTANGENT)
    angle = (abs(y) > abs(x)).choose(math.pi / 2 - angle, angle)
    angle = (x < 0.0).choose(math.pi - angle, angle)
    return (y < 0.0).choose(-angle, angle)


def divide(a: Lanes, b: Lanes) -> Lanes:
    return b.equals(0.0).choose(0.0, a / b)


def floored_modulo(a: Lanes, b: Lanes) -> Lanes:
    return b.equals(0.0).choose(0.0, a - (a / b).floor() * b)


def sign(x: Lanes) -> Lanes:
    return (x > 0.0).choose(1.0, (x < 0.0).choose(-1.0, 0.0))


def square_root(x: Lanes) -> Lanes:
    return x.maximum(0.0).sqrt()


def exp2(x: Lanes) -> Lanes:
    x = x.clamp(-127.0, 128.0)  # The ends give exactly 0 and infinity.
    shifted = x + _LOW_BITS
    scale = ((shifted.bits() + 127) << 23).as_floats()
    return (x - (shifted - _LOW_BITS)).polynomial(_EXP2) * scale


def log2(x: Lanes) -> Lanes:
    biased = x.bits() + (0x3F800000 - _ROOT_HALF_BITS)
    mantissa = ((biased & 0x7FFFFF) + _ROOT_HALF_BITS).as_floats()
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    half_logarithm = ratio * (ratio * ratio).polynomial(_ATANH)
    return half_logarithm.multiply_add(2 / math.log(2), ((biased >> 23) - 127).signed())


def logarithm(x: Lanes) -> Lanes:
    return (x > 0.0).choose(log2(x) * math.log(2), 0.0)


def exponential(x: Lanes) -> Lanes:
    return exp2(x * math.log2(math.e))


def tanh(x: Lanes) -> Lanes:
    grown = exp2((x * (2 * math.log2(math.e))).minimum(30.0))
    return (grown - 1.0) / (grown + 1.0)


def power(base: Lanes, exponent: Lanes) -> Lanes:
    size = exp2(log2(abs(base)) * exponent)
    parity = exponent - (exponent * 0.5).floor() * 2.0
    of_negative = parity.equals(0.0).choose(size, parity.equals(1.0).choose(-size, 0.0))
    result = base.equals(0.0).choose(0.0, (base < 0.0).choose(of_negative, size))
    return exponent.equals(0.0).choose(1.0, result)


def ramp(position: Lanes, table: Table) -> list[Lanes]:
    """The table holds the number of stops, then position, red, green and blue for each."""

    def blend_to_next(index: Lanes, *color: Lanes) -> list[Lanes]:
        stops = table.after(index.multiply_add(4.0, 1.0))
        # Two stops in one place make a step: the floor keeps that division finite.
        share = ((position - stops[0]) / (stops[4] - stops[0]).maximum(1e-12)).clamp()
        return [share.multiply_add(stops[5 + c] - stops[1 + c], color[c]) for c in range(3)]

    return repeat(table[0] - 1.0, [table[2], table[3], table[4]], blend_to_next)
