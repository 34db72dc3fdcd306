"""The controls of the Flower kind."""

from ....evo_core.kinds.flower.info import PETALS
from .control import color_control, gene_controls, kind_group

FLOWER_CONTROLS = gene_controls(PETALS) | {
    "marking_color": color_control("marking_color", "Markings"),
    "center_color": color_control("center_color", "Center"),
    "pollen_color": color_control("pollen_color", "Pollen"),
}
FlowerSettings = kind_group("flower", **FLOWER_CONTROLS)

CLASSES = (FlowerSettings,)
