"""Each scenario's typical settings, and a preset for each exercise."""

from typing import NamedTuple

from ..support.errors import InputError, require_choice
from .parameters import PARAMETERS, Values, checked, known_name, names_in

# PopulationSize times the bits, or a robot's moves, that each individual carries.
MAX_CELLS = 200_000_000


class Setup(NamedTuple):
    """Everything that a run depends on."""

    scenario: str
    values: Values

    def changed(self, /, **changes: str | float) -> "Setup":
        named = {known_name(self.scenario, name): value for name, value in changes.items()}
        values = {name: checked(name, value) for name, value in named.items()}
        return Setup(self.scenario, {**self.values, **values})

    def whole(self, name: str) -> int:
        return int(self.values[name])

    def is_same_run(self, other: "Setup") -> bool:
        """However long they go on."""
        return {**self.values, "TimeLimit": 0} == {**other.values, "TimeLimit": 0}

    @property
    def year_seconds(self) -> float:
        """Roughly how long a year takes on one core, or the founding if that is longer."""
        values = self.values
        births, bits = max(values["ReproductionRate"] / 100, 1), values.get("GeneLength", 200)
        birth = 100 + 4 * bits + 20 * values.get("MaxSteps", 0) + 5 * values["SelectionPressure"]
        birth += min(values["NbCrossover"], bits) ** 2 / 4
        if "BitString" in values:
            birth += 12_000 + bits * (5 if values["BitString"] else 120)
        return 1e-9 * values["PopulationSize"] * births * (birth + 20 * values.get("Rounds", 0))

    def check(self) -> None:
        """Refuse values that are each in range, but do not go together."""
        size = self.whole("PopulationSize")
        if self.values["NumberOfGroups"] > size // 2:
            raise InputError(
                f"NumberOfGroups may be at most half of PopulationSize, {size // 2}, "
                f"not {self.whole('NumberOfGroups')}: it takes two to breed"
            )
        if 0 < self.values["GroupMaxSize"] < max(self.values["GroupMinSize"], 2):
            raise InputError("GroupMaxSize must be 0, or at least 2 and at least GroupMinSize")
        for name in ("GeneLength", "MaxSteps"):
            if size * self.values.get(name, 0) > MAX_CELLS:
                raise InputError(f"PopulationSize times {name} may be at most {MAX_CELLS:,}")


class LabPreset(NamedTuple):
    label: str
    description: str
    scenario: str
    changes: Values

    def but(self, label: str, description: str, **changes: float) -> "LabPreset":
        return LabPreset(label, description, self.scenario, {**self.changes, **changes})


def _typical(label: str, description: str, scenario: str, **changes: float) -> LabPreset:
    return LabPreset(label, description, scenario, changes)


_SUM = _typical("SumBits", "Maximize the number of ones", "sumbits")
_MAZE = _typical(
    "Labyrinth", "Leave a maze, avoiding walls and U-turns", "labyrinth",
    TimeLimit=400, AgeMax=40, MutationRate=10, DNAFill=-1, Selectivity=20,
)  # fmt: skip
_GENE = _typical(
    "Favourable", "A gene that benefits its carrier, beside a neutral one", "favourable",
    PopulationSize=400, NumberOfGroups=4, AgeMax=100, ReproductionRate=20, Selectivity=0,
    SelectionPressure=10, MigrationRate=30,
)  # fmt: skip
_GROUP = _GENE.but(
    "Group Selection", "A gene that costs its carrier and benefits its group",
    NumberOfGroups=40, AgeMax=10, DNAFill=-1, SelectionPressure=5, MigrationRate=1,
    IndividualBenefit=-2, CollectiveBenefit=100,
)  # fmt: skip
_BEARD = _typical(
    "Green Beard", "One gene both grows a beard and helps the bearded", "greenbeard",
    TimeLimit=150, PopulationSize=200, NumberOfGroups=5, ReproductionRate=20, Selectivity=10,
    MigrationRate=30,
)  # fmt: skip
_ZIP = _typical(
    "Zip", "Make packed bits incompressible", "zip",
    TimeLimit=200, PopulationSize=200, AgeMax=4000, NbCrossover=2, Selectivity=10, GeneLength=512,
)  # fmt: skip
_SIMPLIFY = _ZIP.but("Zip: Simplify", "Make random packed bits compress", Simplify=1, DNAFill=-1)

# Append only: .blend files store the position.
PRESETS = {
    "sumbits": _SUM,
    "sumbits-zeros": _SUM.but("SumBits: Zeros", "Maximize the zeros", SelectZeros=1, DNAFill=1),
    "sumbits-biased": _SUM.but(
        "SumBits: Biased", "Mutation writes 0 almost always", MutationBias=97, DNAFill=-1,
        TimeLimit=600,
    ),
    "sumbits-islands": _SUM.but(
        "SumBits: Islands", "Five groups that never meet", NumberOfGroups=5, MigrationRate=0,
        TimeLimit=600,
    ),
    "labyrinth": _MAZE,
    "labyrinth-sharing": _MAZE.but(
        "Labyrinth: Sharing", "Leave a maze, avoiding the pheromone of others",
        Selectivity=40, PenaltyWall=0, PenaltyU_turn=0, PenaltyPoison=1, RewardExiting=40,
    ),
    "favourable": _GENE,
    "favourable-cost": _GENE.but(
        "Favourable: Cost", "A gene that harms its carrier", IndividualBenefit=-5, DNAFill=-1
    ),
    "favourable-collective": _GENE.but(
        "Favourable: Collective", "A gene that benefits its carrier's whole group",
        IndividualBenefit=0, CollectiveBenefit=5,
    ),
    "group-selection": _GROUP,
    "group-selection-reproductive": _GROUP.but(
        "Group Selection: Reproductive", "The same gene, where rank decides who has children",
        SelectionPressure=0, Selectivity=10,
    ),
    "group-selection-competing": _GROUP.but(
        "Group Selection: Competing", "The same gene, where groups compete for life points",
        PressureScaling=2,
    ),
    "greenbeard": _BEARD,
    "greenbeard-split": _BEARD.but(
        "Green Beard: Split", "One gene grows the beard and another helps", GB_Variant=1
    ),
    "greenbeard-attack": _BEARD.but(
        "Green Beard: Attack", "A second gene pays to harm the bearded", GB_Variant=2
    ),
    "zip": _ZIP,
    "zip-spelled": _ZIP.but("Zip: Spelled", "Make a text of 0 and 1 incompressible", BitString=0),
    "zip-simplify": _SIMPLIFY,
    "zip-simplify-spelled": _SIMPLIFY.but(
        "Zip: Simplify Spelled", "Make a random text of 0 and 1 compress", BitString=0
    ),
}  # fmt: skip


def preset(name: str) -> Setup:
    """A scenario's name gives its typical settings."""
    require_choice("scenario", name, tuple(PRESETS))
    _, _, scenario, changes = PRESETS[name]
    typical = {each: PARAMETERS[each].typical for each in names_in(scenario)}
    return Setup(scenario, typical).changed(**changes)
