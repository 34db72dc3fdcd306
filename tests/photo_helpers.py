"""Image files and ICC profiles, written byte by byte from their specifications."""

import struct
import zlib

import numpy as np

# Each primary's XYZ under D50, as the published profiles have them.
COLORANTS = {
    "srgb": ((0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.7141)),
    "p3": ((0.51512, 0.2412, -0.00105), (0.29198, 0.69225, 0.04189), (0.1571, 0.06657, 0.78407)),
    "adobe": ((0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.7446)),
    "prophoto": ((0.79767, 0.28804, 0), (0.13519, 0.71188, 0), (0.03134, 0.00009, 0.82491)),
}  # fmt: skip


def fixed(*numbers):
    return struct.pack(f">{len(numbers)}i", *(round(each * 65536) for each in numbers))


def curve(*points):
    return b"curv" + struct.pack(f">4xI{len(points)}H", len(points), *points)


def gamma(exponent):
    return curve(round(exponent * 256))


SRGB_CURVE = b"para" + struct.pack(">4xH2x", 3) + fixed(2.4, 0.94787, 0.05213, 0.0774, 0.04045)


def profile(space, tags):
    # libpng drops a profile that is very short, or that compresses well.
    tags = tags | {b"cprt": b"text" + bytes(4) + np.random.default_rng(0).bytes(200)}
    table, data = struct.pack(">I", len(tags)), b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name, 132 + 12 * len(tags) + len(data), len(content))
        data += content + bytes(-len(content) % 4)
    size = 128 + len(table + data)
    header = struct.pack(">I4xI4s4s4s12x4s28x", size, 4 << 24, b"mntr", space, b"XYZ ", b"acsp")
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + table + data


def rgb_profile(name, tone_curve):
    tags = {}
    for channel, xyz in zip((b"r", b"g", b"b"), COLORANTS[name], strict=True):
        tags |= {channel + b"XYZ": b"XYZ " + bytes(4) + fixed(*xyz), channel + b"TRC": tone_curve}
    return profile(b"RGB ", tags)


def png(color, **chunks):
    """One pixel of 8-bit RGB."""
    header = struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(bytes([0, *color])), "IEND": b""}
    tagged = [tag.encode() + body for tag, body in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in tagged
    )


def cmyk_tiff(inks, is_tiled, extra_sample=None):
    """16 pixels square. An extra sample of 1 is premultiplied alpha, and 2 is straight."""
    pixels = bytes(inks) * 256
    tags = {256: 16, 257: 16, 258: 8, 259: 1, 262: 5, 277: len(inks)}
    tags |= {322: 16, 323: 16, 324: 8, 325: len(pixels)} if is_tiled else {273: 8, 279: len(pixels)}
    tags |= {338: extra_sample} if extra_sample else {}
    entries = b"".join(struct.pack("<HHIH2x", tag, 3, 1, tags[tag]) for tag in sorted(tags))
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(pixels)) + pixels + directory
