"""Every operation in plain float64, as Blender's nodes define it."""

import numpy as np

from evoloom.evo_core.field import evaluator
from evoloom.evo_core.field.graph import Graph
from evoloom.evo_core.field.operations import CONSTANT, FURTHER_RESULT, INPUT, OPERATIONS
from evoloom.evo_core.kinds.art.tree import ARITY


def power(base, exponent):
    undefined = ((base < 0) & (exponent != np.floor(exponent))) | ((base == 0) & (exponent < 0))
    return np.where(undefined, 0, np.power(base, exponent))


def ramp(position, table):
    stops = np.reshape(table[1 : 1 + 4 * int(table[0])], (-1, 4))
    return [np.interp(position, stops[:, 0], stops[:, k]).astype(position.dtype) for k in (1, 2, 3)]


def layers(x, y, radius, table):
    depth, width, at = int(table[0]), int(table[1]), 2
    signals = np.column_stack([x, y, radius])
    for columns in [width] * depth + [4]:
        rows = signals.shape[1] + 1
        layer = np.reshape(table[at : at + rows * columns], (rows, columns))
        sums, at = signals @ layer[1:] + layer[0], at + rows * columns
        signals = np.tanh(sums)
    return list(sums.T)


FUNCTIONS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": lambda a, b: np.where(b == 0, 0, a / b),
    "multiply_add": lambda a, b, c: a * b + c,
    "min": np.minimum,
    "max": np.maximum,
    "less": lambda a, b: (a < b).astype(a.dtype),
    "abs": np.abs,
    "floor": np.floor,
    "fract": lambda x: x - np.floor(x),
    "sqrt": lambda x: np.sqrt(np.maximum(x, 0)),
    "sin": np.sin,
    "cos": np.cos,
    "atan2": lambda y, x: np.arctan2(y + 0.0, x + 0.0),
    "exp": np.exp,
    "tanh": np.tanh,
    "pow": power,
    "tan": np.tan,
    "mod": lambda a, b: np.where(b == 0, 0, a - np.floor(a / b) * b),
    "sign": np.sign,
    "log": lambda x: np.where(x > 0, np.log(x), 0),
    "clamp": lambda x: np.clip(x, 0, 1),
    "ramp": ramp,
    "layers": layers,
}


def smoothstep(low, high, value):
    share = np.clip(FUNCTIONS["div"](value - low, high - low), 0, 1)
    return share * share * (3 - 2 * share)


TREE_FUNCTIONS = FUNCTIONS | {
    "gaussian": lambda v: np.exp(-v * v),
    "step": lambda edge, v: (v >= edge).astype(v.dtype),
    "mix": lambda a, b, share: a * (1 - share) + b * share,
    "clamp": lambda v, low, high: np.minimum(np.maximum(v, low), high),
    "smoothstep": smoothstep,
}


def finite(values):
    return np.where(np.isfinite(values), values, 0)


@np.errstate(all="ignore")
def evaluate(outputs, points, dtype=np.float64):
    graph = outputs[0].graph
    values = []
    for code, *operands in graph.nodes:
        if code == INPUT:
            values.append(points[operands[0]].astype(dtype))
        elif code == CONSTANT:
            values.append(np.full(points.shape[1], np.float32(graph.numbers[operands[0]]), dtype))
        elif code != FURTHER_RESULT:
            operation = OPERATIONS[code]
            arguments = [values[operand] for operand in operands]
            if operation.reads_table:
                arguments[-1] = graph.numbers[int(arguments[-1][0]) :]
            result = FUNCTIONS[operation.name](*arguments)
            values.extend(result if operation.results > 1 else [result])
    return finite(np.stack([values[output.index] for output in outputs]))


@np.errstate(all="ignore")
def art_picture(tree, side, dtype=np.float64):
    """Straight from the tree, with no graph in between."""
    axis = ((np.arange(side) + 0.5) * 2 / side - 1).astype(dtype)
    x, y = np.meshgrid(axis, -axis)
    terminals = {"x": x, "y": y, "z": 0 * x, "radius": np.hypot(x, y), "angle": np.arctan2(y, x)}
    stack = []
    for token in reversed(tree):
        if ARITY.get(token):
            stack.append(TREE_FUNCTIONS[token](*[stack.pop() for _ in range(ARITY[token])]))
        else:
            stack.append(terminals[token] if token in terminals else np.full_like(x, token))
    return finite(np.stack([(np.sin(stack[0] * k * np.pi / 2) + 1) / 2 for k in (1, 2, 3)], -1))


# The texture operations are held against Blender's own nodes, or against their defining properties.
TEXTURES = {
    "white_noise",
    "noise",
    "voronoi",
    "voronoi_edge",
    "tile_noise",
    "tile_cells",
    "tile_edges",
}


def graph_with(count):
    return Graph([f"input {number}" for number in range(count)])


def on_cpu(outputs, rows):
    """The evaluator under test, given a row for each input in turn."""
    return evaluator.evaluate(outputs, dict(zip(outputs[0].graph.input_nodes, rows, strict=False)))
