import re
import runpy
import shlex

import bpy
from helpers import ROOT

from evoloom import cli

PAGE = (ROOT / "docs" / "headless.md").read_text(encoding="utf-8")


def test_the_manuals_commands_run(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "statue.blend"))
    for line in re.findall(r"^    evoloom (.*)", PAGE, re.MULTILINE):
        assert cli.main(shlex.split(line)) == 0, line
    assert (tmp_path / "baked.blend").exists()


def test_the_manuals_scripts_run(material_scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for script in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / "script.py").write_text(script)
        runpy.run_path("script.py")
    assert (tmp_path / "maps" / "Cube_orm.png").exists()
