"""How many threads there are, and that none outlives its work."""

import math
import threading

import pytest
from helpers import ops

from evoloom.evo_core import jobs
from evoloom.evo_core.support import cores


def test_no_thread_is_left_when_the_add_on_is_idle(material_scene, monkeypatch):
    monkeypatch.setattr(jobs, "usable_cores", lambda: 3)
    before = set(threading.enumerate())
    ops.mutate(seed=0)
    ops.bake(size=256)
    canceled = jobs.map_in_steps(math.sqrt, range(99), None, step_seconds=0)
    next(canceled)
    assert set(threading.enumerate()) > before
    canceled.close()
    assert set(threading.enumerate()) == before
    assert not [each for each in before if each.name.startswith("evoloom")]


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, 1.5),
        ("0::/", {"cpu.max": "max 100000\n"}, math.inf),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "400000 100000"}, 4),
        (
            "4:memory:/x\n2:cpu,cpuacct:/docker/1f",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            0.5,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, math.inf),
    ],
)
def test_a_containers_quota_is_found(tmp_path, groups, files, quota):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.cpu_quota(tmp_path) == quota


def test_the_quota_limits_the_threads(monkeypatch):
    monkeypatch.setattr(cores, "cpu_quota", lambda: 0.5)
    assert jobs.thread_count(None) == 1 and jobs.thread_count(3) == 3
