"""The lab's parameters, under Evolife's names. Imports nothing heavy, so panels can list them."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from ..support.errors import InputError

SCENARIOS = {
    "sumbits": "SumBits",
    "labyrinth": "Labyrinth",
    "favourable": "Favourable",
    "greenbeard": "GreenBeard",
    "zip": "Zip",
}
MAX_YEARS = 1_000_000

Values = Mapping[str, float]


class Parameter(NamedTuple):
    low: int
    high: int
    # Its value in SumBits, or else in its own scenario. A float if it may have a fraction.
    typical: float
    description: str
    scenarios: tuple[str, ...] = tuple(SCENARIOS)
    # Names for its values, from `low` up.
    words: tuple[str, ...] = ()


_MAZE, _GENE, _BEARD, _ZIP = ("labyrinth",), ("favourable",), ("greenbeard",), ("zip",)
SWITCH = ("No", "Yes")

RUN = {
    "TimeLimit": Parameter(1, MAX_YEARS, 300, "How many years a run lasts"),
    "RandomSeed": Parameter(0, 2**31 - 1, 0, "The same seed and settings give the same run"),
}
ECOLOGY = {
    "PopulationSize": Parameter(2, 1_000_000, 100, "How many are left after each year's cull"),
    "NumberOfGroups": Parameter(1, 500_000, 1, "How many groups the founders form"),
    "GroupMaxSize": Parameter(0, 1_000_000, 0, "Larger groups split. 0 is twice the founding size"),
    "GroupMinSize": Parameter(0, 1_000_000, 0, "Smaller groups dissolve"),
    "MigrationRate": Parameter(0, 100, 10.0, "The percentage that picks a new group each year"),
    "AgeMax": Parameter(1, 1_000_000, 10, "The longest life, in years"),
    "ReproductionRate": Parameter(0, 400, 30.0, "Births in a year, as a percentage of the group"),
    "Selectivity": Parameter(0, 1000, 5.0, "Reproductive selection: the best have more children"),
    "SelectionPressure": Parameter(0, 1000, 0.0, "Ecological selection: the best's life points"),
    "PressureScaling": Parameter(
        0, 2, 1, "What a score is measured against when it becomes life points",
        words=("GroupBest", "GroupRange", "Population"),
    ),
}  # fmt: skip
GENETICS = {
    "MutationRate": Parameter(0, 1000, 5.0, "Mutations at birth, per thousand bits"),
    "MutationBias": Parameter(-1, 100, -1, "The percentage of mutations that write 0. -1 flips"),
    "NbCrossover": Parameter(0, 1000, 1, "Crossover points. With 0, a child copies one parent"),
    "DNAFill": Parameter(-1, 1, 0, "The founders' bits", words=("Random", "Zeros", "Ones")),
    "GeneLength": Parameter(1, 100_000, 100, "How many bits the DNA has", ("sumbits", "zip")),
    "GeneCoding": Parameter(
        0, 2, 0, "How a gene's bits make its value", _GENE, ("Weighted", "Unweighted", "Gray")
    ),
}
SCORING = {
    "SelectZeros": Parameter(0, 1, 0, "Count zeros instead of ones", ("sumbits",), SWITCH),
    "MaxSteps": Parameter(1, 1000, 55, "How many moves a robot has", _MAZE),
    "PenaltyWall": Parameter(0, 10_000, 3.0, "Points lost for walking into a wall", _MAZE),
    "PenaltyU_turn": Parameter(0, 10_000, 4.0, "Points lost for turning back", _MAZE),
    "PenaltyPoison": Parameter(0, 10_000, 0.0, "Points lost for each unit of pheromone met", _MAZE),
    "MaxPoison": Parameter(0, 10_000, 15, "The most pheromone that a cell holds", _MAZE),
    "RewardExiting": Parameter(0, 10_000, 50.0, "Points for each move left at an exit", _MAZE),
    "IndividualBenefit": Parameter(-10_000, 10_000, 5.0, "What the gene gives its carrier", _GENE),
    "CollectiveBenefit": Parameter(-10_000, 10_000, 0.0, "What the gene gives its group", _GENE),
    "Cumulative": Parameter(0, 1, 0, "Add up the score over a whole life", _GENE, SWITCH),
    "GB_Variant": Parameter(
        0, 3, 0, "A second gene does the helping, or attacks beards, or does so if beardless",
        _BEARD, ("Single", "Split", "Attack", "BeardlessAttack"),
    ),
    "GB_Gift": Parameter(0, 10_000, 10.0, "What a bearded partner gains from help", _BEARD),
    "GB_Cost": Parameter(0, 10_000, 3.0, "What helping costs", _BEARD),
    "GB_Damage": Parameter(0, 10_000, 10.0, "What a bearded partner loses to an attack", _BEARD),
    "GB_AttackCost": Parameter(0, 10_000, 3.0, "What attacking costs", _BEARD),
    "Rounds": Parameter(0, 1000, 4, "How many partners each meets in a year", _BEARD),
    "Simplify": Parameter(0, 1, 0, "Favor DNA that compresses well", _ZIP, SWITCH),
    "BitString": Parameter(0, 1, 1, "Pack the bits, instead of spelling them out", _ZIP, SWITCH),
}  # fmt: skip
PARAMETERS = RUN | ECOLOGY | GENETICS | SCORING

# The lab text calls two of them by other names than Evolife's files do.
_NAMES = {name.lower(): name for name in PARAMETERS} | {
    "maxpheromon": "MaxPoison",
    "rewardexit": "RewardExiting",
}
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)


def find(name: str) -> str | None:
    """The parameter's own name, however it was capitalized."""
    return _NAMES.get(name.strip().lower())


def checked(name: str, given: str | float) -> float:
    """The value that a number, or the text of one, stands for."""
    parameter = PARAMETERS[name]
    # Copied from the lab text, a minus is a dash.
    text = re.sub("[\u2013\u2212]", "-", str(given).strip().lower())
    words = [word.lower() for word in parameter.words]
    if parameter.words == SWITCH:
        text = {"false": "no", "true": "yes"}.get(text, text)
    if text in words:
        return parameter.low + words.index(text)
    is_whole = isinstance(parameter.typical, int)
    value = float(text) if _NUMBER.fullmatch(text) else None
    if value is None or not parameter.low <= value <= parameter.high or (is_whole and value % 1):
        wanted = (
            f"a {'whole number' if is_whole else 'number'} from {parameter.low} to {parameter.high}"
        )
        if words:
            wanted += f" ({', '.join(parameter.words)})"
        raise InputError(f"{name} must be {wanted}, not {str(given)[:40]!r}")
    return int(value) if is_whole else value


def names_in(scenario: str, among: Iterable[str] = PARAMETERS) -> list[str]:
    return [name for name in among if scenario in PARAMETERS[name].scenarios]


def known_name(scenario: str, given: str) -> str:
    name = find(given)
    if name is None:
        names = {each.lower(): each for each in names_in(scenario)}
        close = get_close_matches(given.lower(), names, 1)
        offer = f"did you mean {names[close[0]]}?" if close else f"use {', '.join(names.values())}"
        raise InputError(f"unknown parameter {given[:40]!r}; {offer}")
    if scenario not in PARAMETERS[name].scenarios:
        owners = " and ".join(PARAMETERS[name].scenarios)
        raise InputError(f"{name} is a parameter of {owners}, not of {scenario}")
    return name
