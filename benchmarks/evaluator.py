"""`render` at 2048 px beside float32 NumPy and compiled JAX. Linux only: it pins cores.

Both peers get a row and a column to broadcast. JAX is compiled before it is timed, with its
coloring compiled apart, which is its faster form. Evoloom's time includes lowering.
"""

import argparse
import importlib
import math
import os
import statistics

import numpy as np
from timing import best_of
from trees import evolved_tree, random_tree

from evoloom.evo_core import render
from evoloom.evo_core.kinds.art.kind import Art
from evoloom.evo_core.kinds.art.tree import ARITY

SIZE = 2048
AXIS = ((np.arange(SIZE) + 0.5) * 2 / SIZE - 1).astype(np.float32)
X, Y = AXIS[None, :], -AXIS[:, None]


def values(xp, tree, x, y):
    def divide(a, b):
        if xp is np:
            out = np.zeros(np.broadcast_shapes(np.shape(a), np.shape(b)), np.float32)
            return np.divide(a, b, out=out, where=b != 0)
        return xp.where(b == 0, 0, a / b)

    functions = {"abs": xp.abs, "cos": xp.cos, "sin": xp.sin, "div": divide}
    functions |= {"add": xp.add, "sub": xp.subtract, "mul": xp.multiply}
    stack = []
    for token in reversed(tree):
        if token in functions:
            stack.append(functions[token](*[stack.pop() for _ in range(ARITY[token])]))
        else:
            stack.append(x if token == "x" else y if token == "y" else xp.float32(token))
    return stack[0]


def colors(xp, value):
    channels = [xp.sin(value * np.float32(k * math.pi / 2)) * 0.5 + 0.5 for k in (1, 2, 3)]
    return xp.stack([xp.broadcast_to(c, (SIZE, SIZE)) for c in [*channels, np.float32(1)]], axis=-1)


def measure(jax, tree, cores):
    genome = Art(tree)
    field = jax.jit(lambda x, y: values(jax.numpy, tree, x, y))
    color = jax.jit(lambda value: colors(jax.numpy, value))
    theirs = np.nan_to_num(color(field(X, Y)))
    # Chaotic regions differ between any two float32 programs, so compare the calmer pixels.
    error = np.quantile(np.abs(theirs - render(genome, SIZE, samples=1))[::8, ::8, :3], 0.25)
    assert error < 0.01, f"the peers draw another picture: {error}"
    repeats = 3 if len(tree) < 1500 else 1
    with np.errstate(all="ignore"):
        numpy_time = best_of(repeats, lambda: colors(np, values(np, tree, X, Y)))
    jax_time = best_of(repeats, lambda: color(field(X, Y)).block_until_ready())
    one = best_of(7, lambda: render(genome, SIZE, samples=1, threads=1))
    os.sched_setaffinity(0, cores)
    two = best_of(7, lambda: render(genome, SIZE, samples=1, threads=2))
    os.sched_setaffinity(0, cores[:1])
    return numpy_time, jax_time, one, two


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trees", type=int, default=3, help="trees of each size")
    parser.add_argument("--nodes", type=int, nargs="+", default=[50, 150, 500, 1500, 5000])
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:1])  # Before JAX starts its threads, which inherit it.
    jax = importlib.import_module("jax")
    rng = np.random.default_rng(options.seed)
    mean = statistics.geometric_mean
    print("| Trees | Nodes | NumPy | JAX | Evoloom | Lead | Two threads |\n" + "|---" * 7 + "|")
    for name, make in (("Random", random_tree), ("Evolved", evolved_tree)):
        everything = []
        for nodes in [*options.nodes, "all"]:
            rows = everything
            if nodes != "all":
                rows = [measure(jax, make(nodes, rng), cores) for _ in range(options.trees)]
                everything += rows
            times = " | ".join(f"{mean(row[k] for row in rows) * 1000:.0f} ms" for k in range(3))
            lead = mean(min(row[:2]) / row[2] for row in rows)
            scaling = mean(row[2] / row[3] for row in rows)
            print(f"| {name} | {nodes} | {times} | {lead:.1f}x | {scaling:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
