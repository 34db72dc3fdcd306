import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoloom.evo_core import (
    InputError,
    load,
    parse_formula,
    random_genome,
    render,
    save,
    to_formula,
)
from evoloom.evo_core.formats import genome_file
from evoloom.evo_core.genomes.tree import ARITY
from evoloom.evo_core.kinds import KINDS
from evoloom.evo_core.kinds.art import Art
from evoloom.evo_core.steering import ArtStyle

EXAMPLE = ("add", "cos", "x", "mul", "x", "y")


def names(arity):
    return st.sampled_from([name for name, count in ARITY.items() if count == arity])


trees = st.recursive(
    st.tuples(names(0) | st.floats(-1e30, 1e30) | st.sampled_from([np.pi, np.e])),
    lambda inner: (
        st.builds(lambda f, a: (f, *a), names(1), inner)
        | st.builds(lambda f, a, b: (f, *a, *b), names(2), inner, inner)
        | st.builds(lambda f, a, b, c: (f, *a, *b, *c), names(3), inner, inner, inner)
    ),
)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("cos(x) + (x * y)", EXAMPLE),
        ("  COS (X)+x*Y \r\n", EXAMPLE),
        ("# waves\ncos(x)\n + x \N{MULTIPLICATION SIGN}\N{NO-BREAK SPACE}y", EXAMPLE),
        ("add(cos(x), mul(x, y))", EXAMPLE),
        ("x - y - 1", ("sub", "sub", "x", "y", 1.0)),
        ("x / y * .5", ("mul", "div", "x", "y", 0.5)),
        ("-x^2", ("mul", -1.0, "pow", "x", 2.0)),
        ("x ** y ** -2", ("pow", "x", "pow", "y", -2.0)),
        ("y * \N{MINUS SIGN}1e-3", ("mul", "y", -0.001)),
        ("x\N{SUPERSCRIPT TWO} + r", ("add", "pow", "x", 2.0, "radius")),
    ],
)
def test_formulas_as_people_type_them(text, tree):
    assert parse_formula(text).tree == tree


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("x +", "ends too soon"),
        ("x + cso(y)", r"unknown name 'cso' \(column 5\)"),
        ("x +\n(y", r"never closed \(line 2, column 1\)"),
        ("x)", "closes nothing"),
        ("sin x", "in parentheses"),
        ("min(x)", "two or more arguments"),
        ("sin(0,5)", "decimals take a point"),
        ("x * * y", "expected a value"),
        ("x % y", "unexpected '%'"),
        ("1e99", "out of range"),
        pytest.param("x+" * 100_000 + "x", "100,000 nodes", id="too long"),
    ],
)
def test_typing_errors_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text)


@given(trees)
def test_any_tree_survives_as_a_formula_and_as_json(tree):
    genome = Art(tree)
    assert parse_formula(to_formula(genome)) == genome
    assert genome_file.loads(genome_file.dumps(genome)) == genome


@pytest.mark.parametrize(
    "tree", [("sin",) * 99_999 + ("x",), ("sub", "y") * 49_999 + ("x",)], ids=len
)
def test_the_deepest_tree_survives_as_a_formula(tree):
    assert parse_formula(to_formula(Art(tree))).tree == tree


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"x1e(),+-/^;= é", "sin(", "min(", "log(", "clamp(", "z="])))
def test_any_text_is_a_tree_or_a_clear_error(words):
    try:
        genome = parse_formula("".join(words))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert parse_formula(to_formula(genome)) == genome


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_genome_files_as_editors_save_them(tmp_path, encoding):
    genome = Art(EXAMPLE, ArtStyle(2.5, True, True, ((0, 0, 0, 0), (1, 1, 0.5, 0)), 0.25))
    save(genome, tmp_path / "new folder" / "é.genome.json")
    text = json.dumps(json.loads((tmp_path / "new folder" / "é.genome.json").read_text()), indent=2)
    (tmp_path / "A.JSON").write_bytes(f" {text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert load(tmp_path / "A.JSON") == genome


@pytest.mark.parametrize("kind", KINDS)
def test_names_count_in_any_case_and_with_stray_spaces(kind):
    for seed in range(3):
        genome = random_genome(kind, seed)
        typed = re.sub(
            r'"[^"]*"', lambda name: f'" {name[0][1:-1].title()} "', genome_file.dumps(genome)
        )
        assert genome_file.loads(typed) == genome


def test_formula_file_from_notepad(tmp_path):
    (tmp_path / "wave.TXT").write_bytes("cos(x) + (x * y)\r\n".encode("utf-8-sig"))
    assert load(tmp_path / "wave.TXT") == Art(EXAMPLE)


GOOD = genome_file.dumps(Art(EXAMPLE))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "", "is empty"),
        ("a.json", GOOD[:50], "cut short"),
        ("a.json", '{"name": "other"}', "not an Evoloom genome"),
        ("a.json", "\x89PNG\xff", "not an Evoloom genome"),
        ("a.json", "[" * 100_000, "not an Evoloom genome"),
        ("a.json", GOOD.replace('"format":1', '"format":3'), "format 3 needs a newer Evoloom"),
        ("a.json", GOOD.replace('"art"', '"tree"'), "unknown kind 'tree'"),
        ("a.json", GOOD.replace('"cos"', '"cosh"'), "unknown node, 'cosh'"),
        ("a.json", GOOD.replace(',"y"', ""), "ends before"),
        ("a.json", GOOD.replace('"y"', '"y","y"'), "left over"),
        ("a.json", GOOD.replace('"y"', "NaN"), "out of range"),
        ("a.json", GOOD.replace('"y"', '"abs",' * 100_000 + '"y"'), "limit is 100,000"),
        ("a.json", GOOD + " " * 2**24, "at most 16 MB"),
        ("a.png", "GIF89a", "not a PNG"),
        ("a.png", "\x89PNG\r\n\x1a\n\0\0", "cut short"),
        ("a.txt", "\xff\xfex\0", "not UTF-8"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_bad_files_are_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content.encode("latin-1"))
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load(tmp_path / name)


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_genomes_are_refused_or_render(kind):
    rng, refused = np.random.default_rng(0), 0
    junk = [None, True, -1, 0, 7, 0.5, 1e300, 10**400, "x", "sin", "", [], {}, [[]], [1, 2, 3, 4]]
    texts = [genome_file.dumps(random_genome(kind, seed)) for seed in range(10)]
    for attempt in range(1700):  # Over 10,000 in all.
        document = json.loads(texts[attempt % 10])
        everywhere = list(places(document))
        holder, key = everywhere[int(len(everywhere) * rng.random() ** 2)]
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = junk[rng.integers(len(junk))]
        try:
            genome = genome_file.loads(json.dumps(document))
        except InputError as error:
            refused += 1
            assert "\n" not in str(error)
        else:
            assert np.isfinite(render(genome, 4, samples=1)).all()
    assert 850 < refused < 1700
