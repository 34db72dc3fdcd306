"""The lab's controls: a property for each parameter, under Evolife's name for it."""

import re
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, PropertyGroup

from ....evo_core.lab.parameters import PARAMETERS, SWITCH, names_in
from ....evo_core.lab.presets import PRESETS, Setup, preset


def _restart(lab: "LabSettings", context: Context) -> None:
    lab.year = 0


def _use_preset(lab: "LabSettings", context: Context) -> None:
    lab.take(preset(lab.preset).changed(RandomSeed=lab.RandomSeed))


def _property(name: str) -> Any:
    low, high, typical, description, _, words = PARAMETERS[name]
    common: dict[str, Any] = {"name": name, "description": description, "options": set()}
    if name != "TimeLimit":
        common["update"] = _restart
    if words == SWITCH:
        return BoolProperty(default=bool(typical), **common)
    if words:
        items = [(word, re.sub("(?<=.)([A-Z])", r" \1", word), "") for word in words]
        return EnumProperty(items=items, default=words[int(typical) - low], **common)
    if isinstance(typical, int):
        return IntProperty(default=typical, min=low, max=high, **common)
    return FloatProperty(default=typical, min=low, max=high, step=100, precision=1, **common)


class LabSettings(PropertyGroup):
    preset: EnumProperty(
        name="Preset",
        description="The experiment. Choosing one resets its parameters",
        items=[(name, each.label, each.description) for name, each in PRESETS.items()],
        update=_use_preset,
        options=set(),
    )
    year: IntProperty(name="Year", description="How far the run has come", min=0, options=set())
    figure: EnumProperty(
        name="Picture",
        items=[
            ("scores", "Scores", "The best and the mean score, year by year"),
            ("genes", "Genes", "The mean of each gene, year by year"),
            ("genomes", "DNA", "Every individual's bits"),
            ("maze", "Maze", "The best robot's path, and this year's pheromone"),
        ],
        options=set(),
    )
    section: EnumProperty(
        name="Parameters",
        items=[
            ("SCORING", "Scoring", "What earns a score in this scenario"),
            ("GENETICS", "Genetics", "Founders, mutation and crossover"),
            ("ECOLOGY", "Ecology", "Population, groups and selection"),
        ],
        options=set(),
    )

    @property
    def scenario(self) -> str:
        return PRESETS[self.preset].scenario

    def setup(self) -> Setup:
        values = {name: getattr(self, name) for name in names_in(self.scenario)}
        # Undo float32's noise, so that the command line gives the same run.
        values |= {name: f"{value:.6g}" for name, value in values.items() if type(value) is float}
        return Setup(self.scenario, {}).changed(**values)

    def take(self, setup: Setup) -> None:
        """The setup must be of the present scenario."""
        for name, value in setup.values.items():
            low, words = PARAMETERS[name].low, PARAMETERS[name].words
            if words == SWITCH:
                setattr(self, name, bool(value))
            else:
                setattr(self, name, words[int(value) - low] if words else value)


LabSettings.__annotations__.update({name: _property(name) for name in PARAMETERS})

CLASSES = (LabSettings,)
