"""Colors and formulas, as people type and paste them."""

import json

import numpy as np
import oracles
import pytest
import reference
from helpers import active_genome, ops, refusal
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import on_cpu

from evoloom.evo_core import InputError, parse_formula, random_genome, render, to_formula
from evoloom.evo_core.color import palettes
from evoloom.evo_core.field.graph import Graph
from evoloom.evo_core.field.schedule import schedule
from evoloom.evo_core.formats import color_codes, genome_file
from evoloom.evo_core.kinds.art.info import SYMBOLS
from evoloom.evo_core.kinds.art.kind import KIND, Art
from evoloom.evo_core.kinds.art.tree import FORMULA_FUNCTIONS, checked, lower
from evoloom.evo_core.kinds.registry import steering_for
from evoloom.evo_core.kinds.ship.kind import with_skin

EVERY_FUNCTION = (
    "mix(exp(x) log(r), tan(y) sign(x), smoothstep(-0.5, 0.7, y))"
    " + clamp(mod(3x, 0.7), 0.1, 0.5) + step(x, y) atan2(x, y + 2)"
)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("#19D3A2, 2b0a3d;0xf5ff90ff", "2b0a3d 19d3a2 f5ff90"),
        ("#255#128 fff 000", "000000 112288 225555 ffffff"),
        ("333 666 999", "333333 666666 999999"),
        ("102030 405060 708090", "102030 405060 708090"),
        ("255, 128, 100", "ff8064"),
        ("255 128 100", "ff8064"),
        ("111,111,111", "6f6f6f"),
        ("255,128,100 0,0,9", "000009 ff8064"),
        ("255 128 100, 0 0 9", "000009 ff8064"),
        ("255, 128, 100, 0, 0, 9", "000009 ff8064"),
        ("(255, 128, 100)\r\n[0, 0, 9] 102030", "000009 102030 ff8064"),
        ("RGB(255,128,100) #fff rgba(0, 0, 9, 0.5);", "000009 ff8064 ffffff"),
        ("rgb(255 128 100 / 50%)", "ff8064"),
        ("rgb(100%, 50%, 0%)", "ff8000"),
        ("hsl(120, 100%, 25%) hsla(-120deg 100% 50% / .3)", "0000ff 008000"),
        ("hsl(0.5turn 100 50)", "00ffff"),
        ("https://coolors.co/ff8064-2b0a3d-102030", "2b0a3d 102030 ff8064"),
        ("coolors.co/palette/FF8064-102030/?ref=a #fff", "102030 ff8064 ffffff"),
        ('["ff8064","102030"]', "102030 ff8064"),
    ],
)
def test_colors_as_people_paste_them(text, codes):
    assert color_codes.parse(text) == palettes.from_hex(codes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "type 1 to"),
        ("#fff " * 99, "type 1 to"),
        ("salmon", "'salmon' is not a color"),
        ("255, 128", "three numbers from 0 to 255"),
        ("300, 128, 100", "three numbers from 0 to 255"),
        ("255, 128, 100, 255", "three numbers from 0 to 255"),
        ("000 111 222", "put # before"),
        ("0.8, 0.2, 0.1", "linear or sRGB"),
        ("1, 0, 0", "linear or sRGB"),
        ("rgb(1.0, 0.5, 0)", "linear or sRGB"),
        ("hsl(20, 0.5, 0.5)", "percents"),
        ("rgb(255, 128)", "needs three numbers"),
        ("rgb(300, 0, 0)", "out of range"),
        ("hsl(0, 200%, 100%)", "out of range"),
        ("rgb(20deg, 0, 0)", "wrong place"),
        ("https://coolors.co/palettes/trending", "holds no colors"),
    ],
)
def test_unclear_colors_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        color_codes.parse(text)


@given(st.lists(st.tuples(*[st.integers(2, 110)] * 3), min_size=1, max_size=5), st.data())
def test_every_spelling_of_a_color_gives_the_same_palette(colors, data):
    forms = ["{}, {}, {}", "{} {} {}", "rgb({},{},{})", "rgba({} {} {}/1)", "{:02x}{:02x}{:02x}"]
    typed = "; ".join(data.draw(st.sampled_from(forms)).format(*each) for each in colors)
    plain = " ".join(f"#{bytes(each).hex()}" for each in colors)
    assert color_codes.parse(typed) == color_codes.parse(plain)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"#(), .%-/f10\n", "255", "200 ", "rgb(", "hsl(", "coolors.co/"])))
def test_any_text_is_a_palette_or_a_clear_error(words):
    try:
        assert color_codes.parse("".join(words))
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2x", "2 * x"),
        ("-2x^2y", "-2 * (x^2) * y"),
        ("10(x+y)", "10 * (x + y)"),
        ("2pi x", "2 * pi * x"),
        ("2\N{GREEK SMALL LETTER PI}xy^2", "2 * pi * x * (y^2)"),
        ("(x+1)(y-1)", "(x + 1) * (y - 1)"),
        ("x(y) sin(x)cos(y)", "x * y * sin(x) * cos(y)"),
        ("2x/3 + (1/2)x", "2 * x / 3 + 1 / 2 * x"),
        ("2e3 + 2e-1x", "2000 + 0.2 * x"),
        ("2e", "2 * 2.718281828459045"),
        ("2e-x", "2 * e - x"),
        ("2exp(x)", "2 * exp(x)"),
        ("z = x + z;", "x + z"),
        ("# title\r\nF (x, y)= x ; # done\r\n", "x"),
        ("min(x, y, r, 1)", "min(x, min(y, min(r, 1)))"),
        ("max(x,y,0)", "max(x, max(y, 0))"),
        ("clamp(x) + clamp(y,0,1)", "clamp(x, 0, 1) + clamp(y, 0, 1)"),
        ("log(x, 2)", "ln(x) / log(2)"),
    ],
)
def test_formulas_as_people_write_them(typed, plain):
    assert parse_formula(typed) == parse_formula(plain)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 sinh(x)", r"unknown name 'sinh' \(column 3\); the names are abs, .* e, .*smoothstep"),
        ("1 000", "missing before '000'"),
        ("sin(x)\ncos(y)", r"missing before 'cos' \(line 2"),
        ("x\n(y)", "missing before"),
        ("x/2pi", "whether 'pi' is part of the divisor"),
        ("1/-x^2y", "part of the divisor"),
        ("x; y", "';' has ended it"),
        ("y = sin(x)", "may begin with z ="),
        ("z =", "is empty"),
        ("2 exp", "in parentheses"),
        ("mix(x, y)", "mix takes three arguments"),
        ("clamp(x, 1)", "one or three arguments"),
        ("sin(x, y)", "sin takes one argument "),
        ("min(x, 0,5)", "decimals take a point"),
        ("log(x + 1,5)", "decimals take a point"),
    ],
)
def test_unclear_formulas_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text)


def lowered(text):
    graph = Graph()
    return [lower(parse_formula(text).tree, *graph.inputs, graph.value(0.0))]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("exp(x)", 7.389056), ("log(x)", 0.693147), ("log(y)", 0), ("log(0x)", 0), ("log(8, x)", 3),
        ("tan(x)", -2.18504), ("atan2(x, y)", 1.815775), ("mod(y, x)", 1.5), ("mod(x, 0)", 0),
        ("sign(y)", -1), ("sign(x - 2)", 0), ("mix(x, 4, y)", 1), ("clamp(x, -1, 1.5)", 1.5),
        ("clamp(y)", 0), ("step(x, y)", 0), ("step(y, x)", 1), ("step(2, x)", 1),
        ("smoothstep(1, 5, x)", 0.15625), ("smoothstep(5, 1, x)", 0.84375),
    ],
)  # fmt: skip
def test_a_function_means_what_it_does_in_glsl(text, value):
    found = on_cpu(lowered(text), np.array([[2], [-0.5]], np.float32))
    assert found.item() == pytest.approx(value, abs=1e-5)


def test_every_function_is_the_same_in_the_picture_the_reference_and_live_nodes(scene):
    genome = parse_formula(EVERY_FUNCTION)
    assert FORMULA_FUNCTIONS.keys() <= set(genome.tree)
    picture = render(genome, 40, samples=1)[..., :3]
    assert (np.abs(picture - reference.art_picture(genome.tree, 40)) < 1e-4).mean() > 0.97
    outputs = lowered(EVERY_FUNCTION)
    points = np.random.default_rng(0).uniform(-1, 1, (2, 1024)).astype(np.float32)
    plan, expected = schedule(outputs), on_cpu(outputs, points)
    for found in (oracles.geometry_nodes(plan, points), oracles.cycles(plan, points, lift=64.0)):
        np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_copied_formula_reads_as_it_was_typed():
    text = "mix(e * x, log(y), smoothstep(0, 1, x + y)) - mod(pi, x)"
    assert to_formula(parse_formula(text)) == text


@given(st.integers(0, 2**32), st.sampled_from(["nodes", "subtrees"]))
def test_typed_functions_breed(seed, mutation_type):
    rng, typed = np.random.default_rng(seed), parse_formula(EVERY_FUNCTION)
    steering = steering_for(
        "art", functions=frozenset(SYMBOLS), variation=1.0, mutation_type=mutation_type
    )
    child = KIND.cross(typed, KIND.mutate(typed, rng, steering), rng, steering)
    assert checked(child.tree) == child.tree
    assert parse_formula(to_formula(child)) == child
    assert np.isfinite(render(child, 4, samples=1)).all()


def test_seeded_art_and_its_children_keep_their_text():
    """The digest is the one that 1.0.0 gives."""
    rng, steering, texts = (
        np.random.default_rng(0),
        steering_for("art", functions=frozenset(SYMBOLS)),
        [],
    )
    parent = parse_formula("cos(x) + gaussian(x * y)")
    for _ in range(30):
        # Without the gain of a random picture, whose last digit may depend on the CPU.
        other = Art(KIND.random(rng, steering).tree[4:])
        parent = KIND.mutate(KIND.cross(parent, other, rng, steering), rng, steering)
        texts += [genome_file.dumps(other), genome_file.dumps(parent)]
    assert genome_file.digest("".join(texts)) == "ce6a6d9c113fbb49"


@pytest.mark.parametrize(
    ("text", "version"),
    [("z = 2e min(x, y, pi);", 1)]
    + [(f"{name}({', '.join('xyr'[:count])})", 2) for name, count in FORMULA_FUNCTIONS.items()],
)
def test_only_a_genome_that_needs_format_2_is_written_in_it(tmp_path, text, version):
    typed, path = parse_formula(text), tmp_path / "a.population.json"
    for genome in (typed, with_skin(random_genome("ship", 0), typed)):
        stored = genome_file.dumps(genome)
        assert stored.startswith(f'{{"format":{version},"kind":')
        assert genome_file.loads(stored) == genome
    population = [parse_formula("x"), typed]
    genome_file.save_population(population, path)
    assert json.loads(path.read_text())["format"] == version
    assert genome_file.load_all(path) == population


def test_the_dialogs_take_typed_text(scene):
    ops.add_formula(formula=f"z = {EVERY_FUNCTION};")
    assert active_genome().tree == parse_formula(EVERY_FUNCTION).tree
    ops.palette_from_codes(codes="255, 128, 100")
    assert active_genome().style.palette[0][1:] == pytest.approx((1, 0.2159, 0.1274), abs=1e-3)
    assert "three numbers" in refusal(ops.palette_from_codes, codes="255, 128")
