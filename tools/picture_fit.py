"""Make the fitting manual's picture from a photo: `python tools/picture_fit.py PHOTO`."""

import sys
from pathlib import Path
from typing import Any

from evoloom.evo_core import fit, render
from evoloom.evo_core.jobs import finish
from evoloom.evo_core.rendering.pictures import contact_sheet
from evoloom.pipeline.files import image_files, photos

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "fit.jpg"
SIZE = (256, 171)
# Unselected: each is what seed 0 gives.
STYLES: list[dict[str, Any]] = [
    {"shape_cost": 1},
    {},
    {"forms": "circle", "shapes": 300},
    {"forms": "rotated-rectangle", "shapes": 100, "alpha": 255},
    {"forms": "rotated-ellipse", "shapes": 1000, "alpha": None},
]

if __name__ == "__main__":
    photo = finish(photos.read_file(Path(sys.argv[1]), lambda width, height: SIZE)).pixels
    pictures = [render(fit(photo, seed=0, **style), SIZE) for style in STYLES]
    finish(image_files.write_picture(PICTURE, contact_sheet([photo, *pictures], 3), {}))
