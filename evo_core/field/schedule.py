"""Put a graph in the order in which Blender's nodes are built, and measure what that costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from .evaluator import evaluate
from .graph import Graph, Value
from .operations import FURTHER_RESULT, INPUT, OPERATIONS, Operation


@dataclass(frozen=True)
class Step:
    operation: Operation
    # Indices in the graph. The results are consecutive.
    operands: tuple[int, ...]
    results: range


@dataclass(frozen=True)
class Schedule:
    graph: Graph
    # Depth first, which keeps few values alive at once.
    steps: list[Step]
    constants: dict[int, float]
    # The node of each input that it reads.
    inputs: dict[str, int]
    outputs: list[int]

    def last_uses(self) -> dict[int, int]:
        """The last step that reads each value. Outputs are read after all steps."""
        last = {operand: at for at, step in enumerate(self.steps) for operand in step.operands}
        return last | dict.fromkeys(self.outputs, len(self.steps))

    def most_alive(self) -> int:
        changes, last = [0] * (len(self.steps) + 2), self.last_uses()
        for at, step in enumerate(self.steps):
            for result in step.results:
                changes[at] += 1
                changes[last.get(result, at) + 1] -= 1
        return len(self.inputs) + max(accumulate(changes))


def schedule(outputs: Sequence[Value]) -> Schedule:
    # First, because asking a product for its index adds its node.
    graph, wanted = outputs[0].graph, [output.index for output in outputs]
    # The longest chain beneath each node, or 0 where it is a constant.
    depths: list[int] = []
    for code, *operands in graph.nodes:
        deepest = (
            max(depths[each] for each in operands) if code >= 0 or code == FURTHER_RESULT else 0
        )
        depths.append(deepest + 1 if deepest or code == INPUT else 0)

    steps, constants, inputs, seen = [], [], set(), set()
    waiting = [(index, False) for index in reversed(wanted)]
    while waiting:
        index, is_ready = waiting.pop()
        code, *operands = graph.nodes[index]
        if is_ready:
            operation = OPERATIONS[code]
            steps.append(Step(operation, tuple(operands), range(index, index + operation.results)))
        elif index not in seen:
            seen.add(index)
            if not depths[index]:
                constants.append(index)
            elif code == INPUT:
                inputs.add(index)
            else:
                if code != FURTHER_RESULT:
                    waiting.append((index, True))
                waiting += [(each, False) for each in sorted(operands, key=depths.__getitem__)]

    folded = {}
    if constants:
        anywhere = dict.fromkeys(graph.input_nodes, np.zeros(1, np.float32))
        values = evaluate([Value(graph, index) for index in constants], anywhere, 1)
        folded = dict(zip(constants, values[:, 0].tolist(), strict=True))
    named = {name: node for name, node in graph.input_nodes.items() if node in inputs}
    return Schedule(graph, steps, folded, named, wanted)
