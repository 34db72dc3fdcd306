"""Networks at 1024 px on one core, beside ONNX Runtime and compiled JAX; and crossover's likeness.

Evoloom's time is all of `render`, lowering included. The peers' inputs are made beforehand, the
latent values are folded into their biases too, and ONNX Runtime gets its best batch size.
"""

import argparse
import importlib
import os
import statistics
from functools import reduce

import numba
import numpy as np
from numba.extending import intrinsic
from timing import best_of

from evoloom.evo_core import render
from evoloom.evo_core.evolution.breeding import breed, draw
from evoloom.evo_core.field.cpu.lanes import INT, WIDTH, Lanes, has_wide_registers, repeat, splat
from evoloom.evo_core.kinds.cppn.kind import Coloring, Cppn, Framing, LatentNetwork
from evoloom.evo_core.kinds.networks import layered_variation, neat, neat_variation
from evoloom.evo_core.kinds.networks.layered import Layered
from evoloom.evo_core.kinds.registry import get_kind
from evoloom.evo_core.steering import Steering

SIZE = 1024
CHAINS = 12 if has_wide_registers() else 6
AXIS = ((np.arange(SIZE) + 0.5) * 2 / SIZE - 1).astype(np.float32)
X, Y = AXIS[None, :], -AXIS[:, None]
RGB = Coloring("rgb", ((0, 0, 0, 0),))


def ours(network, theirs):
    genome = Cppn(LatentNetwork(network), RGB)
    error = np.median(np.abs(render(genome, SIZE, 1, 1)[..., :3] - theirs))
    assert error < 1e-3, f"the peer draws another picture: {error}"
    return best_of(9, lambda: render(genome, SIZE, 1, 1))


def onnx_session(network):
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    nodes, weights, signal = [], [], "points"
    for at, layer in enumerate(network.layers):
        layer = layer[:4] if at == 0 else layer[:, :3] if at == network.depth else layer
        for name, values in ((f"w{at}", layer[1:]), (f"b{at}", layer[0])):
            weights.append(numpy_helper.from_array(values.astype(np.float32), name))
        nodes.append(helper.make_node("Gemm", [signal, f"w{at}", f"b{at}"], [f"sum{at}"]))
        signal = f"out{at}"
        squash = "Sigmoid" if at == network.depth else "Tanh"
        nodes.append(helper.make_node(squash, [f"sum{at}"], [signal]))
    ends = [
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, [None, 3])] for n in ("points", signal)
    ]
    model = helper.make_model(
        helper.make_graph(nodes, "cppn", *ends, weights),
        opset_imports=[helper.make_opsetid("", 17)],
        ir_version=9,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


@intrinsic
def multiply_adds(_, rounds):
    """Independent chains of nothing else, as many as the registers hold."""

    def emit(context, builder, signature, arguments):
        count = Lanes(builder, splat(builder, arguments[0]))
        half = count / (count * 2.0)
        starts = [half + float(chain) for chain in range(CHAINS)]
        ends = repeat(
            count, starts, lambda _, *so_far: [x.multiply_add(half, half) for x in so_far]
        )
        total = sum(ends[1:], ends[0]).value
        return reduce(builder.fadd, (builder.extract_element(total, INT(k)) for k in range(WIDTH)))

    return numba.float32(numba.float32), emit


def peak_gflops():
    loop, rounds = numba.njit(lambda count: multiply_adds(count)), np.float32(1e7)
    return 2 * CHAINS * WIDTH * rounds / best_of(9, lambda: loop(rounds)) / 1e9


def layered(rng, peak):
    print(f"Peak: {peak:.0f} GFLOP/s")
    points = np.stack(np.broadcast_arrays(X, Y, np.hypot(X, Y)), -1).reshape(-1, 3)
    print(
        "| Layers | ONNX Runtime | Best batch | Evoloom | Lead | GFLOP/s | Of peak |\n"
        + "|---" * 7
        + "|"
    )
    for depth, width in ((4, 16), (8, 32)):
        network = layered_variation.random(rng, depth, width, 1.5)
        session, picture = onnx_session(network), np.empty_like(points)

        def run(batch, session=session, picture=picture):
            for at in range(0, len(points), batch):
                picture[at : at + batch] = session.run(None, {"points": points[at : at + batch]})[0]

        peer, batch = min((best_of(5, lambda n=2**k: run(n)), 2**k) for k in range(8, 17))
        time = ours(network, picture.reshape(SIZE, SIZE, 3))
        rate = 2 * (3 * width + (depth - 1) * width**2 + 3 * width) * SIZE**2 / time / 1e9
        print(
            f"| {depth} x {width} | {peer * 1000:.0f} ms | {batch} | {time * 1000:.0f} ms "
            f"| {peer / time:.2f}x | {rate:.0f} | {rate / peak:.0%} |"
        )


def grown(nodes, rng):
    """A random network, grown past the budget that breeding keeps."""
    neat_variation.NEURON_BUDGET = neat_variation.LINK_BUDGET = 10**6
    network = neat_variation.random(rng, Steering())
    while len(network.upstream(neat.OUTPUTS[:3], True) - set(neat.INPUTS)) < nodes:
        for change in (neat_variation.add_neuron, neat_variation.add_link):
            network = change(network, rng, Steering())
    return network


def in_jax(jax, network):
    xp = jax.numpy
    functions = {
        "sin": xp.sin, "cos": xp.cos, "tanh": xp.tanh, "abs": xp.abs, "linear": lambda v: v,
        "gaussian": lambda v: 2 * xp.exp(-v * v) - 1, "sigmoid": lambda v: xp.tanh(v / 2),
        "relu": lambda v: xp.maximum(v, 0),
        "triangle": lambda v: abs((v / 4 + 0.75) % 1 - 0.5) * 4 - 1,
    }  # fmt: skip

    def outputs(x, y):
        values = {neat.X: x, neat.Y: y, neat.RADIUS: xp.sqrt(x * x + y * y)}
        for marking, activation, bias in network.neurons:
            feeding = [each for each in network.links if each.target == marking and each.enabled]
            terms = (values[each.source] * each.weight for each in feeding if each.source in values)
            values[marking] = functions[activation](sum(terms, xp.float32(bias)))
        return [xp.clip(values[each] * 0.5 + 0.5, 0, 1) for each in neat.OUTPUTS[:3]]

    return jax.jit(outputs)


def neat_networks(rng):
    jax = importlib.import_module("jax")
    print("\n| Neurons | JAX | Evoloom | Lead | Least lead |\n" + "|---" * 5 + "|")
    for nodes in (20, 50, 100, 200):
        rows = []
        for _ in range(4):
            network = grown(nodes, rng)
            compiled = in_jax(jax, network)
            picture = np.stack(np.broadcast_arrays(*compiled(X, Y)), -1)
            peer = best_of(3, lambda run=compiled: jax.block_until_ready(run(X, Y)))
            rows.append((peer, ours(network, picture)))
        peer, time = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
        least = min(a / b for a, b in rows)
        print(
            f"| {nodes} | {peer * 1000:.0f} ms | {time * 1000:.1f} ms "
            f"| {peer / time:.1f}x | {least:.1f}x |"
        )


def mixed_uniformly(first, second, rng):
    pairs = zip(first.layers, second.layers, strict=True)
    return Layered.of([np.where(rng.random(a.shape) < 0.5, a, b) for a, b in pairs])


def likeness(rng):
    """Correlation of gray pictures, for children of unrelated parents."""
    steering, kind = Steering(family="layered", mutation_rate=0), get_kind("cppn")

    def gray(network):
        return render(Cppn(LatentNetwork(network), RGB._replace(coloring="gray")), 48, 1)[
            ..., 0
        ].ravel()

    def uniform(a, b):
        return [mixed_uniformly(a.network.wiring, b.network.wiring, rng) for _ in range(6)]

    def exchanged(a, b):
        return [kind.cross(a, b, rng, steering).network.wiring for _ in range(6)]

    def screened(a, b):
        return [each.network.wiring for each in breed([a, b], 6, rng, steering)]

    methods = {"Uniform mixing": uniform, "Neuron exchange": exchanged, "And screening": screened}
    parents = [
        Cppn(each.network, each.paint, Framing()) for each in draw("cppn", 60, rng, steering)
    ]
    print("\n| Crossover | With the nearer parent | With the other |\n|---|---|---|")
    for name, method in methods.items():
        rows = []
        for a, b in zip(parents[::2], parents[1::2], strict=True):
            known = [gray(each.network.wiring) for each in (a, b)]
            rows += [sorted(np.corrcoef([gray(each), *known])[0, 1:]) for each in method(a, b)]
        other, nearer = np.nanmean(rows, axis=0)
        print(f"| {name} | {nearer:.2f} | {other:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    generator = np.random.default_rng(options.seed)
    layered(generator, peak_gflops())
    likeness(generator)
    neat_networks(generator)
