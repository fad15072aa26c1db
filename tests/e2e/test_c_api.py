"""libflockd.so, as a program in another language uses it."""
import ctypes
import json
import os
import platform
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

from c_api import SIGNATURES, load
from point_clouds import SCENARIOS, assert_frame, expected_frames


@pytest.fixture(scope="module")
def library(bin_dir):
    return bin_dir.parent / "lib/libflockd.so"


@pytest.fixture(scope="module")
def api(library):
    return load(library)


@pytest.fixture
def create(api):
    worlds = []

    def create(scenario, threads=1):
        text = json.dumps(scenario) if isinstance(scenario, dict) else str(scenario)
        worlds.append(api.flockd_create(text.encode(), threads))
        return worlds[-1]

    yield create
    for world in worlds:
        api.flockd_destroy(world)


def hash_after(api, world, steps):
    for _ in range(steps):
        assert api.flockd_step(world) == 0, api.flockd_error()
    return json.loads(api.flockd_command(world, b'{"cmd": "metrics"}'))["state_hash"]


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_buffers_get_the_labs_agents(api, create, lab, name):
    expected = expected_frames(lab, SCENARIOS[name], "--steps 5")[-1]
    world, count = create(SCENARIOS[name], threads=2), len(expected)
    hash_after(api, world, 5)
    vectors, numbers = numpy.full((2, count + 1, 3), 7, "f4"), numpy.zeros((2, count), "u4")
    buffers = [array.ctypes.data for array in (*vectors, *numbers)]
    assert api.flockd_count(world) == api.flockd_read(world, count + 1, *buffers) == count
    assert_frame(expected, *vectors[:, :count], position_error=0.04 if name == "flat" else 2e-5)
    assert (vectors[:, count] == 7).all() and list(numbers[0]) == list(expected[:, 6])
    assert numbers[1].sum() == (3000 if name == "flat" else 0)


@pytest.mark.parametrize("kept", [slice(7, None), slice(None, None, 2), slice(None, None, 9)])
def test_agents_come_in_order_of_id_with_any_gaps(api, create, kept):
    def read():
        count = api.flockd_count(world)
        positions, ids = numpy.zeros((count, 3), "f4"), numpy.zeros(count, "u4")
        api.flockd_read(world, count, positions.ctypes.data, None, ids.ctypes.data, None)
        return positions.tolist(), ids.tolist()

    world = create("predator")
    positions, ids = read()
    gone = sorted(set(ids) - set(ids[kept]))
    assert api.flockd_command(world, json.dumps({"cmd": "remove", "ids": gone}).encode())
    assert ids == sorted(ids) and read() == (positions[kept], ids[kept])


def test_a_scenario_is_a_name_a_file_or_text(api, create, lab, root):
    text = (root / "deploy/scenarios/predator.json").read_text()
    lab.write("{odd}.json", text)
    worlds = [create(scenario) for scenario in ("predator", lab.folder / "{odd}.json", text)]
    with ThreadPoolExecutor(3) as threads:
        hashes = set(threads.map(lambda world: hash_after(api, world, 20), worlds))
    report = lab("run", "predator", "--steps 20")
    assert hashes == {report["state_hash"]} and api.flockd_version().decode() == report["version"]


def test_a_command_replies_and_a_step_has_news(api, create):
    world = create("predator")
    reply = json.loads(api.flockd_command(world, b'{"cmd": "spawn", "count": 2}'))
    assert reply == {"ok": True, "tick": 0, "ids": [1203, 1204]}
    events = []
    for _ in range(100):
        api.flockd_step(world)
        events += json.loads(api.flockd_news(world))["events"]
    metrics = json.loads(api.flockd_command(world, b'{"cmd": "metrics"}'))["metrics"]
    assert sum(event["event"] == "caught" for event in events) == metrics["caught"] > 0


@pytest.mark.parametrize("scenario, threads, cause", [
    (None, 1, "the scenario is NULL"), (b"clasic", 1, "did you mean 'classic'"),
    (b"absent.json", 1, "cannot read absent.json"), (b'{"count": ', 1, "JSON"),
    (b'{"count": -1}', 1, "count"), (b'{"count": 1e9, "world": [9, 9, 9]}', 1, "count|memory"),
    (b"classic", -1, "threads")])
def test_a_bad_start_names_its_cause(api, scenario, threads, cause):
    assert api.flockd_create(scenario, threads) is None
    assert re.search(cause, api.flockd_error().decode())


def test_a_bad_call_names_its_cause_and_changes_nothing(api, create):
    world = create({"count": 10})
    for command, cause in ((None, b"the command is NULL"), (b"\xff", b"JSON"), (b"[]", b"cmd"),
                           (b'{"cmd": "set", "values": {"max_sped": 1}}', b"max_speed")):
        assert api.flockd_command(world, command) is None and cause in api.flockd_error()
    positions = numpy.zeros(30, "f4")
    assert api.flockd_read(world, 9, positions.ctypes.data, None, None, None) == -1
    assert api.flockd_error() == b"there are 10 agents, but the capacity is 9"
    assert not positions.any()
    assert api.flockd_step(None) == api.flockd_count(None) == -1
    assert api.flockd_error() == b"the world is NULL"
    assert hash_after(api, world, 3) == hash_after(api, create({"count": 10}), 3)


def test_the_callers_rounding_mode_changes_nothing_and_stays(api, create):
    expected = hash_after(api, create("classic"), 20)
    libm = ctypes.CDLL("libm.so.6")
    toward_zero = {"x86_64": 0xC00, "aarch64": 0xC00000}[platform.machine()]
    assert libm.fesetround(toward_zero) == 0
    try:
        assert hash_after(api, create("classic"), 20) == expected
        assert libm.fegetround() == toward_zero
    finally:
        libm.fesetround(0)


def test_it_exports_its_header_and_nothing_else(library, root):
    def output_of(*words):
        return subprocess.check_output([*words, library], text=True)

    declared = re.findall(r"^\w.* (flockd_\w+)\(", (root / "engine/c/flockd/flockd.h").read_text(),
                          re.MULTILINE)
    exported = output_of("nm", "--dynamic", "--defined-only", "--just-symbols").split()
    assert sorted(exported) == sorted(declared) == sorted(f"flockd_{name}" for name in SIGNATURES)
    assert "soname: [libflockd.so.0]" in output_of("readelf", "--dynamic")


def test_the_example_builds_with_pkg_config_and_runs(bin_dir, root, lab):
    prefix = lab.folder / "prefix"
    for component in ("library", "dev"):
        subprocess.run(["cmake", "--install", bin_dir.parent, "--prefix", prefix, "--component",
                        component], check=True, stdout=subprocess.DEVNULL)
    folder = next(prefix.glob("**/libflockd.so")).parent
    script = ('cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$0" '
              '$(pkg-config --cflags --libs flockd) -o game && ./game')
    printed = subprocess.check_output(
        ["sh", "-c", script, root / "examples/embed-c/game.c"], cwd=lab.folder, text=True,
        env={**os.environ, "PKG_CONFIG_PATH": folder / "pkgconfig", "LD_LIBRARY_PATH": folder})
    lab("run", {"count": 200, "world": [800, 600], "weights": {"cohesion": 0.8}},
        "--steps 100 --out last.csv")
    first = lab.rows("last.csv")[0]
    assert [float(number) for number in re.findall(r"-?\d\S*", printed)] == pytest.approx(
        [float(first[name]) for name in ("x", "y", "vx", "vy")], rel=1e-5)
