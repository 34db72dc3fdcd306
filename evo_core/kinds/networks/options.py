"""What an artist sets for new networks. It imports nothing heavy."""

from dataclasses import dataclass

from ...support.errors import InputError, require_choice
from ...support.limits import MAX_DEPTH, MAX_WIDTH

# Of neurons, by name and label. Gaussian and Sigmoid run from -1 to 1, as Picbreeder's do.
ACTIVATIONS = {
    "sin": "Sine",
    "cos": "Cosine",
    "gaussian": "Gaussian",
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "abs": "Absolute",
    "linear": "Linear",
    "relu": "Ramp",
    "triangle": "Zigzag",
}
LATENTS = 8


@dataclass(frozen=True)
class NetworkOptions:
    # Of random layered networks.
    depth: int = 6
    width: int = 16
    activations: frozenset[str] = frozenset(ACTIVATIONS)

    def __post_init__(self) -> None:
        object.__setattr__(self, "activations", frozenset(self.activations))
        if not self.activations:
            raise InputError("switch on at least one activation")
        for name in self.activations:
            require_choice("activation", name, tuple(ACTIVATIONS))
        for name, most in (("depth", MAX_DEPTH), ("width", MAX_WIDTH)):
            if getattr(self, name) not in range(1, most + 1):
                raise InputError(f"{name} must be from 1 to {most}, not {getattr(self, name)}")


DEFAULT_NETWORKS = NetworkOptions()
