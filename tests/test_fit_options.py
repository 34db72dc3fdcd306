"""A fit's options, its measures, and how a photo is prepared for it."""

import numpy as np
import pytest
from fit_helpers import EVERY_FORM, landscape, write_image

from evoloom.evo_core import InputError, fit, to_svg
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.kinds.shapes import target
from evoloom.evo_core.kinds.shapes.genome import Shape, Shapes
from evoloom.evo_core.kinds.shapes.options import FitOptions
from evoloom.pipeline.files import photos

QUICK = {"shapes": 6, "effort": "quick", "resolution": 32, "seed": 0, "threads": 1}


def same_size(width, height):
    return width, height


@pytest.mark.parametrize(
    ("options", "photo", "expected"),
    [
        ({}, (4000, 1000), (512, 128)),
        ({"shapes": 2048}, (2000, 2000), (512, 512)),
        ({"shapes": 1}, (32, 16), (128, 64)),
        ({"resolution": 100}, (500, 1000), (50, 100)),
        ({"resolution": 100}, (1000, 10), (100, 8)),
        ({"resolution": 100}, (40, 30), (80, 60)),
    ],
)
def test_the_working_size_follows_the_shapes_or_the_resolution(options, photo, expected):
    assert FitOptions(**options).working_size(*photo) == expected


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("shapes", 1, 0),
        ("corners", 4, 3),
        ("corners", 8, 9),
        ("alpha", 1, 0),
        ("alpha", 255, 256),
        ("population", 1, 0),
        ("islands", 1, 0),
        ("resolution", 16, 15),
        ("error", 255, 256),
        ("seconds", 0, -1),
        ("shape_cost", 100, None),
        ("detail", 1, 1.1),
        ("top_bias", 1, 1.1),
        ("effort", "best", "most"),
    ],
)
def test_each_option_has_its_limit(name, good, bad):
    assert getattr(FitOptions(**{name: good}), name) == good
    with pytest.raises(InputError, match=name):
        FitOptions(**{name: bad})


@pytest.mark.parametrize(
    "change",
    [{"population": 4}, {"top_bias": 1.0}, {"detail": 1.0}, {"resolution": 48}, {"seed": 1}],
)
def test_each_search_option_reaches_the_search(change):
    assert fit(landscape(), **QUICK | change) != fit(landscape(), **QUICK)


def test_shapes_have_the_corners_and_opacity_asked_for():
    found = fit(landscape(), forms="polygon", corners=7, alpha=77, **QUICK)
    assert {(len(each.numbers), each.color[3]) for each in found.shapes} == {(14, 77)}
    assert found.like() == {"shapes": 6, "forms": {"polygon"}, "alpha": 77, "corners": 7}
    assert EVERY_FORM.like()["alpha"] is None


@pytest.mark.parametrize(
    ("pixel", "dtype", "expected"),
    [
        ([51], np.uint8, (0.2, 0.2, 0.2, 1)),
        ([13107], np.uint16, (0.2, 0.2, 0.2, 1)),
        ([65535, 13107, 0, 32768], np.uint16, (0.5, 0.1, 0, 0.5)),
        ([True], bool, (1, 1, 1, 1)),
        ([0.8, 0.5], float, (0.4, 0.4, 0.4, 0.5)),
        ([2.0, -1.0, 0.3], float, (1, 0, 0.3, 1)),
    ],
)
def test_an_array_is_read_by_its_type_and_channels(pixel, dtype, expected):
    read = finish(target.of_array(np.full((2, 2, len(pixel)), pixel, dtype), same_size))
    assert read.pixels[0, 0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("alpha", "opacity"), [(1.0, 255), (0.99, 255), (0.9, 0)])
def test_the_background_is_the_mean_color_unless_cut_out(alpha, opacity):
    pixels = alpha * np.array([[(0.4, 0.8, 0, 1), (0, 0, 0.4, 1)]], np.float32)
    assert target.background_for(pixels) == (51, 102, 51, opacity)


def test_white_in_a_mask_counts_25_times_black():
    mask = np.array([[(1, 0, 0, 1), (0, 1, 1, 1)]], np.float32)
    weights = target.weights_for(mask, 0.0, mask)
    assert weights.mean() == pytest.approx(1) and weights[0, 0] == pytest.approx(25 * weights[0, 1])


def test_a_build_up_starts_slowly():
    genome = Shapes(9, 9, (0, 0, 0, 255), (Shape("circle", (0, 0, 0, 9), (1, 1, 1)),) * 30)
    assert [len(genome.build_up(frame, 4).shapes) for frame in (1, 2, 3, 4)] == [2, 8, 17, 30]


def test_an_svg_takes_its_longer_side():
    assert 'width="120" height="80"' in to_svg(EVERY_FORM, 120)


@pytest.mark.parametrize(
    ("orientation", "upright"),
    [
        (2, np.fliplr),
        (3, lambda a: np.rot90(a, 2)),
        (4, np.flipud),
        (5, np.transpose),
        (6, lambda a: np.rot90(a, -1)),
        (7, lambda a: np.rot90(a, 2).T),
        (8, np.rot90),
    ],
)
def test_every_exif_orientation_is_undone(tmp_path, orientation, upright):
    stored = np.arange(6).reshape(2, 3) / 5
    path = write_image(tmp_path / "a.tif", stored, Orientation=orientation)
    read = finish(photos.read_file(path, same_size))
    assert read.pixels[..., 0] == pytest.approx(upright(stored), abs=0.01)
    assert (read.height, read.width) == upright(stored).shape
