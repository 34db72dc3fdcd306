"""Runs inside a real Blender window; tools/window_test.py starts it."""

import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parent))
import_module("driver").play(import_module(sys.argv[-2]).scenario())
