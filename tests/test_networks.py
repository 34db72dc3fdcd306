import io
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import reference
from helpers import ROOT, correlation, read_image
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import graph_with, on_cpu

from evoloom.evo_core import InputError, load, mate, mutate, random_genome, render
from evoloom.evo_core.field.graph import Graph
from evoloom.evo_core.formats import genome_file
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.kinds.cppn import animation
from evoloom.evo_core.kinds.cppn.kind import KIND, Framing, to_neat
from evoloom.evo_core.kinds.networks import layered_variation, neat, neat_variation
from evoloom.evo_core.kinds.networks.layered import Layered
from evoloom.evo_core.kinds.networks.neat import Neat
from evoloom.evo_core.kinds.networks.options import ACTIVATIONS
from evoloom.evo_core.kinds.registry import steering_for
from evoloom.evo_core.steering import Steering

POINTS = np.random.default_rng(0).uniform(-1, 1, (3, 333)).astype(np.float32)
PICBREEDER = ROOT.parent / "shared" / "picbreeder"


def outputs(network, latent=(0.0,) * 8):
    return on_cpu(network.lower(*graph_with(3).inputs, latent), POINTS)


def quick(genome):
    return render(genome, 40, 1)[..., :3]


@pytest.mark.parametrize(("depth", "width"), [(1, 1), (2, 5), (4, 16), (8, 32), (3, 64), (16, 9)])
def test_layers_match_plain_matrices_and_their_neat_form(depth, width):
    rng = np.random.default_rng(depth)
    network, latent = layered_variation.random(rng, depth, width, 1.0), rng.normal(size=8).tolist()
    signals = np.hstack([POINTS.T, np.tile(latent, (333, 1))])
    for layer in network.layers:
        sums = signals @ layer[1:] + layer[0]
        signals = np.tanh(sums)
    expected = 2 / (1 + np.exp(-sums.T)) - 1
    np.testing.assert_allclose(outputs(network, latent), expected, atol=1e-3)
    np.testing.assert_allclose(outputs(network.as_neat(), latent), expected, atol=2e-4)
    lowered = network.lower(*graph_with(3).inputs, latent)
    np.testing.assert_allclose(reference.evaluate(lowered, POINTS), expected, atol=1e-5)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_each_activation_keeps_its_meaning(name):
    v = 3 * POINTS[0].astype(float) + 0.5
    expected = {
        "sin": np.sin(v), "cos": np.cos(v), "tanh": np.tanh(v), "abs": abs(v), "linear": v,
        "gaussian": 2 * np.exp(-v * v) - 1, "sigmoid": 2 / (1 + np.exp(-v)) - 1,
        "relu": v.clip(min=0), "triangle": np.arcsin(np.sin(v * np.pi / 2)) * 2 / np.pi,
    }[name]  # fmt: skip
    neurons = [neat.Neuron(marking, name, 0.5) for marking in neat.OUTPUTS]
    network = Neat.ordered(neurons, [neat.Link(neat.X, neat.OUTPUTS[0], 3.0)])
    np.testing.assert_allclose(outputs(network)[0], expected, atol=1e-5)


def test_a_tenth_of_the_weights_mutate():
    rng = np.random.default_rng(0)
    network = layered_variation.random(rng, 8, 32, 2.0)
    mutant = layered_variation.mutate(network, rng, 0.5)
    assert 0.09 < np.mean(np.frombuffer(network.weights) != np.frombuffer(mutant.weights)) < 0.11


def test_children_resemble_a_parent_far_more_than_with_mixed_weights():
    rng, scores = np.random.default_rng(0), []
    for _ in range(12):
        a, b = (layered_variation.random(rng, 4, 16, 2.5) for _ in range(2))
        pairs = zip(a.layers, b.layers, strict=True)
        mixed = Layered.of([np.where(rng.random(x.shape) < 0.5, x, y) for x, y in pairs])
        children = layered_variation.cross(a, b, rng, 0.3), mixed
        scores.append([[correlation(outputs(c), outputs(p)) for p in (a, b)] for c in children])
        twin = layered_variation.cross(a, a, rng, 0.5)
        assert correlation(outputs(twin), outputs(a)) > 0.999
    (first, second), uniform = np.mean(scores, axis=0)
    assert first > 0.6 and second > 0.15 and uniform.max() < 0.2


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_long_breeding_keeps_networks_sound_and_small(seed):
    rng = np.random.default_rng(seed)
    steering = steering_for(
        "cppn", variation=1, activations={"sin", "abs"}, depth=2, width=int(seed % 9) + 1
    )
    pool = [KIND.random(rng, steering) for _ in range(4)]
    for _ in range(40):
        a, b = rng.integers(4, size=2)
        pool[a] = KIND.mutate(KIND.cross(pool[a], pool[b], rng, steering), rng, steering)
    for genome in pool:
        # Reading checks for cycles, dangling links and repeated markings.
        assert genome_file.loads(genome_file.dumps(genome)) == genome
        if isinstance(wiring := genome.network.wiring, Neat):
            assert len(wiring.neurons) <= 1.5 * neat_variation.NEURON_BUDGET
            assert {each.activation for each in wiring.neurons} <= {"sin", "abs", "sigmoid", "tanh"}
        assert 0 <= quick(genome).min() <= quick(genome).max() <= 1


def test_each_structural_mutation_does_what_it_says():
    rng, steering = np.random.default_rng(1), steering_for("cppn", activations={"relu"})
    old = neat_variation.random(rng, steering_for("cppn", activations={"sin"}))
    grown = neat_variation.add_neuron(old, rng, steering)
    assert (len(grown.neurons), len(grown.links)) == (len(old.neurons) + 1, len(old.links) + 2)
    assert len(neat_variation.add_link(old, rng, steering).links) == len(old.links) + 1
    assert (
        sum(not each.enabled for each in neat_variation.toggle_link(old, rng, steering).links) == 1
    )
    changed = neat_variation.change_activation(old, rng, steering)
    assert [each.activation for each in changed.neurons].count("relu") == 1


def test_the_same_innovation_has_the_same_marking_in_another_file():
    assert neat.marking_of(0, 11) == 0xEE3FC139CF9F | 1 << 47  # The start of SHA-256("0 11").
    ancestor = random_genome("cppn", 1, family="neat")
    copies = [genome_file.loads(genome_file.dumps(ancestor)).network.wiring for _ in range(2)]
    a, b = (
        neat_variation.add_neuron(
            each, np.random.default_rng(5), steering_for("cppn", activations={name})
        )
        for each, name in zip(copies, ("abs", "cos"), strict=True)
    )
    child = neat_variation.cross(a, b, np.random.default_rng(0), 1.0)
    assert set(child.neurons) == set(b.neurons) != set(a.neurons)


def test_a_layered_picture_goes_on_unchanged_as_neat():
    genome = random_genome("cppn", 2, family="layered")
    converted = to_neat(genome)
    assert np.abs(quick(converted) - quick(genome)).mean() < 1 / 255
    child = mutate(converted, 0)
    assert isinstance(child.network.wiring, Neat)
    assert correlation(quick(child), quick(genome)) > 0.4
    rng, wiring = np.random.default_rng(0), converted.network.wiring
    assert len(neat_variation.add_neuron(wiring, rng, Steering()).neurons) > len(wiring.neurons)


def test_symmetry_is_exact():
    genome = random_genome("cppn", 3)
    mirrored, radial, plain = (
        quick(replace(genome, layout=each))
        for each in (Framing(True), Framing(False, 4), Framing())
    )
    np.testing.assert_allclose(mirrored, mirrored[:, ::-1], atol=1e-3)
    assert np.abs(radial - np.rot90(radial)).mean() < 1e-3 < np.abs(plain - np.rot90(plain)).mean()


@pytest.mark.parametrize("family", ["layered", "neat"])
def test_a_walk_loops_and_a_morph_joins_its_ends(family):
    first = random_genome("cppn", 4, family=family)
    others = mutate(first, 0, variation=0.9), random_genome("cppn", 5, family="neat")
    for scene, end in [
        (animation.walk(first, 0.5, 0), first),
        *((animation.morph(first, other), other) for other in others),
    ]:
        start, next_one, middle, last = (
            finish(animation.picture(scene, time, (40, 40), 1, 1))[..., :3]
            for time in (0, 0.002, 0.5, 1)
        )
        assert np.abs(start - quick(first)).mean() < 2e-3 > np.abs(last - quick(end)).mean()
        assert np.abs(next_one - start).mean() < 0.2 * np.abs(middle - start).mean()


XML = """<?xml version="1.0" encoding="UTF-8"?>
<data><genome><nodes>
<node label="ink" type="out"><marking branch="1" id="4"/><activation>sin(x)</activation></node>
<node type="hidden"><marking branch="2" id="4"/><activation>gaussian(x)</activation></node>
<node label="bias" type="in"><marking branch="1" id="0"/></node>
<node label="d" type="in"><marking branch="1" id="1"/></node>
<node label="x" type="in"><marking branch="1" id="2"/></node>
<node label="y" type="in"><marking branch="1" id="3"/></node>
</nodes><links>
<link><source branch="2" id="4"/><target branch="1" id="4"/><weight>2</weight></link>
<link><source branch="1" id="1"/><target branch="2" id="4"/><weight>1.5</weight></link>
<link><source branch="1" id="3"/><target branch="1" id="4"/><weight>0.5</weight></link>
<link><source branch="1" id="0"/><target branch="2" id="4"/><weight>-0.25</weight></link>
</links></genome></data>"""


def zipped(*members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xml", XML.encode()),
        ("a.XML", b"\xef\xbb\xbf" + XML.replace("\n", "\r\n").encode()),
        ("a.xml", XML.replace("UTF-8", "UTF-16").encode("utf-16")),
        ("a.xml", b"\n " + XML.replace("sin(x)", "\n Sin(X) ").replace('"ink"', '"Ink"').encode()),
        ("a.ZIP", zipped(("a", XML), ("__MACOSX/._a", "x"))),
    ],
    ids=["clean", "windows", "utf-16", "edited", "zipped on a mac"],
)
def test_a_picbreeder_file_follows_its_rules(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    x, down = np.meshgrid(*[(np.arange(40) + 0.5) / 20 - 1] * 2)
    hidden = 2 * np.exp(-((1.5 * 1.4 * np.hypot(x, down) - 0.25) ** 2)) - 1
    expected = np.abs(np.sin(2 * hidden + 0.5 * down))[..., None] * np.ones(3)
    np.testing.assert_allclose(quick(load(tmp_path / name)), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (XML.replace('source branch="1" id="1"', 'source branch="1" id="4"'), "cycle"),
        (XML.replace("sin(x)", "erf(x)"), "unknown activation 'erf'"),
        (XML.replace('source branch="2"', 'source branch="7"'), "dangling: there is no node 7_4"),
        (XML.replace('target branch="1" id="4"', 'target branch="1" id="2"'), "into the input"),
        (XML.replace("1.5", "1,5"), "weight is not a number: '1,5'"),
        (XML.replace("1.5", "nan"), "weight is not a number"),
        (XML.replace("<data>", '<!DOCTYPE d [<!ENTITY a "b">]><data>'), "DOCTYPE"),
        (XML[:400], "cut short"),
        ("<svg/>", "not a Picbreeder genome"),
        (zipped(("a", " " * 17_000_000)), "unpacks to over 16 MB"),
        (zipped(("a", XML), ("b", XML)), "holds 2"),
        (zipped(("a", XML))[:200], "zip file cannot be read"),
    ],
    ids=lambda each: each if len(each) < 40 else "",
)
def test_a_bad_picbreeder_file_is_refused_with_its_cause(tmp_path, content, cause):
    path = tmp_path / ("bad.xml" if isinstance(content, str) else "bad.zip")
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError, match=f"bad.*{cause}"):
        load(path)


def test_damaged_picbreeder_files_load_or_are_refused(tmp_path):
    rng, refused = np.random.default_rng(0), 0
    compact = ElementTree.tostring(ElementTree.fromstring(XML))
    for name, clean in [("a.zip", zipped(("a", XML))), ("a.xml", compact)] * 400:
        damaged = np.frombuffer(clean, np.uint8).copy()
        damaged[rng.integers(len(clean), size=2)] = rng.integers(
            128 if "xml" in name else 256, size=2
        )
        (tmp_path / name).write_bytes(damaged.tobytes())
        try:
            genome_file.loads(genome_file.dumps(load(tmp_path / name)))
        except InputError:
            refused += 1
    assert 400 < refused < 800


@pytest.mark.skipif(not PICBREEDER.exists(), reason="the published genomes are not in the project")
@pytest.mark.parametrize("name", ["skull", "butterfly"])
def test_published_genomes_match_their_references_and_breed(name):
    genome = load(PICBREEDER / f"{name}.zip")
    x, down = np.meshgrid(*[np.linspace(-1, 1, 256, dtype=np.float32)] * 2)
    colors = genome.colors(genome.values(*Graph().inputs))
    picture = on_cpu(colors, np.array([x.ravel(), -down.ravel()])).T.reshape(256, 256, 3)
    assert np.abs(picture - read_image(PICBREEDER / f"{name}.png")[..., :3]).mean() < 1 / 255
    for child in (mutate(genome, 0, variation=0.3), mate(genome, genome, 0, variation=0.3)):
        assert correlation(quick(child), quick(genome)) > 0.5
