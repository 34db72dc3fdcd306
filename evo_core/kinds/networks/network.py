"""Either sort of network."""

Network = Layered | Neat


def mutate_network(network: Network, rng: Rng, steering: Steering) -> Network:
    if isinstance(network, Layered):
        return layered_variation.mutate(network, rng, steering.variation)
    return neat_variation.mutate(network, rng, steering)


def read_network(data: dict[str, Any]) -> Network:
    if "layers" in data:
        return Layered.from_data(data)
    return Neat.from_data(data)
