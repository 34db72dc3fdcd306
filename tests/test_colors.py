"""Palettes, grading, and the colors that Art gives its values."""

import math
from dataclasses import replace

import numpy as np
import pytest

from evoloom.evo_core import parse_formula, render, render_maps
from evoloom.evo_core.color import palettes
from evoloom.evo_core.color.grading import Grade, Tones
from evoloom.evo_core.color.srgb import decode_srgb, encode_srgb
from evoloom.evo_core.kinds.art.info import ArtStyle
from evoloom.evo_core.kinds.cppn import schemes
from evoloom.evo_core.rendering.pictures import contact_sheet, to_bytes

RED_TO_BLUE = ((0.0, 1.0, 0.0, 0.0), (1.0, 0.0, 0.0, 1.0))
MUTED = palettes.from_stops(np.array([0.0, 1.0]), np.array([[0.5, 0.04, 0], [0.7, 0.04, 0]]))


def shown(linear):
    return 1.055 * linear ** (1 / 2.4) - 0.055


def art(text, **style):
    return replace(parse_formula(text), style=ArtStyle(**style))


def lab(palette):
    return palettes.to_oklab(np.array(palette)[:, 1:])


def sines(value):
    return np.array([0.5 + 0.5 * math.sin(value * k * math.pi / 2) for k in (1, 2, 3)])


@pytest.mark.parametrize(
    ("text", "style", "expected"),
    [
        ("0.2", {}, sines(0.2)),
        ("0.2", {"frequency": 3.0}, sines(0.6)),
        ("0.2", {"invert": True}, 1 - sines(0.2)),
        ("0.2", {"black_and_white": True}, [sines(0.2)[0]] * 3),
        ("z", {"slice": 0.4}, sines(0.4)),
        ("1", {"palette": RED_TO_BLUE}, (0, 0, 1)),
        ("1", {"palette": RED_TO_BLUE, "invert": True}, (1, 0, 0)),
        ("1", {"palette": RED_TO_BLUE, "frequency": 2.0}, (shown(0.5), 0, shown(0.5))),
        ("1", {"palette": RED_TO_BLUE, "black_and_white": True}, [shown(0.0722)] * 3),
        ("-1", {"palette": RED_TO_BLUE, "black_and_white": True}, [shown(0.2126)] * 3),
    ],
)
def test_arts_style_colors_its_picture_and_its_base_color_alike(text, style, expected):
    genome = art(text, **style)
    assert render(genome, 2)[0, 0, :3] == pytest.approx(expected, abs=0.003)
    assert render_maps(genome, 2)["basecolor"][0, 0, :3] == pytest.approx(expected, abs=0.003)


def test_arts_height_is_its_gray_picture():
    height = render_maps(art("0.2", relief=2.0, invert=True), 4)["height"]
    assert height == pytest.approx(1 - sines(0.2)[0], abs=1e-3)


@pytest.mark.parametrize(
    ("linear", "expected"),
    [
        ((1, 1, 1), (1, 0, 0)),
        ((1, 0, 0), (0.6280, 0.2249, 0.1258)),
        ((0, 1, 0), (0.8664, -0.2339, 0.1795)),
        ((0, 0, 1), (0.4520, -0.0325, -0.3115)),
    ],
)
def test_oklab_has_its_known_values(linear, expected):
    assert palettes.to_oklab(np.array(linear, float)) == pytest.approx(expected, abs=2e-4)
    assert palettes.from_oklab(np.array(expected, float)) == pytest.approx(linear, abs=2e-3)


@pytest.mark.parametrize(("display", "linear"), [(0.02, 0.001548), (0.5, 0.21404), (1.0, 1.0)])
def test_the_srgb_curve_has_a_straight_foot(display, linear):
    assert decode_srgb(np.float32(display)) == pytest.approx(linear, rel=1e-3)
    assert encode_srgb(np.float32(linear)) == pytest.approx(display, rel=1e-3)


def test_hex_codes_become_even_linear_stops():
    expected = [(0, 1, 0, 0), (0.5, 0, 0.2159, 0), (1, 0, 0, 1)]
    assert np.allclose(palettes.from_hex("ff0000 008000 0000ff"), expected, atol=2e-4)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"lightness": 0.1}, [(0.6, 0.04, 0), (0.8, 0.04, 0)]),
        ({"chroma": 2}, [(0.5, 0.08, 0), (0.7, 0.08, 0)]),
        ({"hue": 90}, [(0.5, 0, 0.04), (0.7, 0, 0.04)]),
        ({"contrast": 2}, [(0.4, 0.04, 0), (0.8, 0.04, 0)]),
        ({"chroma": 10}, [(0.5, 0.19, 0), (0.7, 0.19, 0)]),
        ({"chroma": 0, "contrast": 9}, [(0.22, 0, 0), (0.96, 0, 0)]),
    ],
)
def test_a_shift_changes_what_it_names(change, expected):
    assert np.allclose(lab(palettes.shifted(MUTED, **change)), expected, atol=0.003)


def test_turning_a_scheme_keeps_its_lightness():
    expected = [(0.5, 0, -0.08), (0.7, 0, -0.08)]
    assert np.allclose(lab(schemes.turned(MUTED, -90, 2)), expected, atol=0.003)


def test_blends_are_even_in_lightness_and_keep_the_first_ones_stops():
    assert palettes.mixed((0, 0, 0), (1, 1, 1), 0.25) == pytest.approx([0.25**3] * 3, abs=1e-3)
    blend = palettes.blended(((0.25, 0.0, 1.0, 0.0),), RED_TO_BLUE, 1.0)
    assert np.allclose(blend, [(0.25, 0.75, 0, 0.25)], atol=1e-3)


def test_a_photos_colors_run_from_dark_to_light_as_wide_as_they_are_common():
    photo = np.array([(1, 1, 0)] * 40 + [(0, 0, 1)] * 60, np.float32)
    assert np.allclose(palettes.from_photo(photo, 2), [(0.3, 0, 0, 1), (0.8, 1, 1, 0)], atol=2e-3)


@pytest.mark.parametrize(("spread", "gain"), [(0.05, 0.5), (0.1, 1.0), (0.9, 1.5)])
def test_a_grade_matches_tones_and_scales_hues_within_a_limit(spread, gain):
    seen = Tones(np.array([[0.2, 0, 0], [0.6, 0, 0]]), 0.1)
    grade = Grade(seen, Tones(np.array([[0.4, 0, 0], [0.6, 0, 0]]), spread))
    tint = np.array([0.059, -0.03, 0])  # It adds no lightness.
    graded = grade.apply(np.array([[0.2] * 3, 0.4 + tint]))
    assert np.allclose(graded, [[0.4] * 3, 0.5 + gain * tint], atol=1e-3)


def test_bytes_are_rounded_and_clipped():
    assert to_bytes(np.array([-1, 0.003, 0.5, 2], np.float32)).tolist() == [0, 1, 128, 255]


def test_a_contact_sheet_is_in_reading_order_over_gray():
    pictures = [np.full((2, 3, 4), (k, k, k, 1), np.float32) for k in (0.3, 0.6, 0.9)]
    sheet = contact_sheet([*pictures, np.full((2, 3, 4), (1, 1, 1, 0), np.float32)], 2)
    assert sheet.shape == (16, 18, 3)
    assert np.allclose(sheet[4::6, 4::7, 0], [[0.3, 0.6], [0.9, sheet[0, 0, 0]]])
