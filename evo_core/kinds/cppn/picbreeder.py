"""Picbreeder's genomes: XML, bare or as the one member of a zip file."""

import io
import math
import zipfile
import zlib
from lzma import LZMAError
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...color.palettes import from_hex
from ...support.errors import InputError, require_choice
from ...support.limits import MAX_FILE_BYTES, MAX_NODES
from ..networks.neat import MAX_WEIGHT, OUTPUTS, RADIUS, Link, Neat, Neuron, X, Y, marking_of
from ..networks.neat_variation import with_latents
from .kind import Coloring, Cppn, LatentNetwork

_ACTIVATIONS = {"identity": "linear"} | {
    name: name for name in ("sin", "cos", "gaussian", "sigmoid")
}
_BIAS = -1
# Evoloom's input, and the factor that turns it into Picbreeder's.
_INPUTS = {"x": (X, 1.0), "y": (Y, -1.0), "d": (RADIUS, 1.4), "bias": (_BIAS, 1.0)}
_OUTPUTS = {
    "ink": OUTPUTS[0],
    "brightness": OUTPUTS[0],
    "hue": OUTPUTS[1],
    "saturation": OUTPUTS[2],
}


def unzip(content: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # macOS adds members of its own to whatever it zips.
            members = [
                each
                for each in archive.infolist()
                if not each.is_dir() and not each.filename.startswith("__MACOSX/")
            ]
            if len(members) != 1:
                raise InputError(f"a Picbreeder zip holds one file, and this holds {len(members)}")
            if members[0].file_size > MAX_FILE_BYTES:
                raise InputError(f"its member unpacks to over {MAX_FILE_BYTES >> 20} MB")
            with archive.open(members[0]) as member:
                return member.read(MAX_FILE_BYTES)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"this zip file cannot be read ({error})") from None


class _Builder(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str, system: str) -> None:
        # A DTD's entities could expand to fill the memory.
        raise InputError("a Picbreeder genome has no DOCTYPE")


def parse(content: bytes) -> Cppn:
    try:
        root = ElementTree.fromstring(content.lstrip(), ElementTree.XMLParser(target=_Builder()))
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"the XML is cut short or damaged ({error})") from None
    genome = next(root.iter("genome"), None)
    if genome is None:
        raise InputError("this is not a Picbreeder genome")
    nodes, links = genome.findall("nodes/node"), genome.findall("links/link")
    if len(nodes) + len(links) > MAX_NODES - 100:
        raise InputError(f"a network may have at most {MAX_NODES:,} neurons and links")
    known, activations = _read_nodes(nodes)

    weights: dict[tuple[int, int], float] = {}
    for link in links:
        ends = _key(link, "source"), _key(link, "target")
        for end in ends:
            if end not in known:
                raise InputError(f"a link is dangling: there is no node {end}")
        (source, factor), (target, _) = known[ends[0]], known[ends[1]]
        if target not in activations:
            raise InputError(f"a link leads into the input {ends[1]}")
        weights[source, target] = weights.get((source, target), 0.0) + factor * _weight(link)
    if max(map(abs, weights.values()), default=0) > MAX_WEIGHT:
        raise InputError(f"a weight is larger than {MAX_WEIGHT:g}")
    network = Neat.ordered(
        (Neuron(each, name, weights.get((_BIAS, each), 0.0)) for each, name in activations.items()),
        (Link(*ends, weight) for ends, weight in weights.items() if ends[0] != _BIAS),
    )
    return Cppn(LatentNetwork(with_latents(network)), Coloring("hsv", from_hex("000000 ffffff")))


def _read_nodes(nodes: list[Element]) -> tuple[dict[str, tuple[int, float]], dict[int, str]]:
    """Each node's marking and factor by its key, and each neuron's activation."""
    known: dict[str, tuple[int, float]] = {}
    activations: dict[int, str] = {}
    for node in nodes:
        key, label = _key(node, "marking"), node.get("label", "").strip().lower()
        role = node.get("type", "").strip().lower()
        if key in known:
            raise InputError(f"two nodes are marked {key}")
        if role == "in":
            require_choice("input", label, tuple(_INPUTS))
            known[key] = _INPUTS[label]
            continue
        if role == "out":
            require_choice("output", label, tuple(_OUTPUTS))
        marking = _OUTPUTS[label] if role == "out" else marking_of("picbreeder", key)
        if marking in activations:
            raise InputError(f"there is a second output for {label}")
        name = node.findtext("activation", "").strip().lower().removesuffix("(x)")
        require_choice("activation", name, tuple(_ACTIVATIONS))
        known[key], activations[marking] = (marking, 1.0), _ACTIVATIONS[name]
    if OUTPUTS[0] not in activations:
        raise InputError("the genome has no ink or brightness output")
    return known, dict.fromkeys(OUTPUTS, "linear") | activations


def _key(parent: Element, tag: str) -> str:
    element = parent.find(tag)
    if element is None or not {"branch", "id"} <= set(element.keys()):
        raise InputError(f"a {parent.tag} has no {tag} with a branch and an id")
    return f"{element.attrib['branch'].strip():.20}_{element.attrib['id'].strip():.20}"


def _weight(link: Element) -> float:
    text = link.findtext("weight", "")
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not math.isfinite(weight):
        raise InputError(f"a link's weight is not a number: {text!r:.40}")
    return weight
