"""A World, which is a run in this process."""
import copy
import io
import itertools
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image

import flockd


def script(flock):
    flock.set({"weights.cohesion": 0.8}, noise=np.float32(0.25))
    flock.add_thing("obstacle", shape="circle", center=np.array([500, 350]), radius=60)
    flock.remove(flock.spawn(3, species="fish", position=(9, 9))[:1])
    flock.step(30)
    flock.save("early")
    flock.act([1, 2], velocities=[[1, 0], [0, 1]])
    flock.load("early")
    flock.step(5)
    with pytest.raises(flockd.CommandError) as refusal:
        flock.set(cohesoin=1)
    return (flock.get(), flock.call("metrics"), flock.inspect(4), flock.observe("shark"),
            flock.snapshot().positions(), flock.picture(), refusal.value.args)


def test_a_script_gives_the_same_as_with_a_daemon(start, tmp_path):
    settings = {"species.fish.count": 200}
    np.testing.assert_equal(script(flockd.World("predator", settings)),
                            script(start("predator", settings, run_dir=tmp_path / "run")))


def hash_after_20(world):
    world.step(20)
    return world.state_hash(), world.call("metrics")


@pytest.mark.parametrize("name", ["aquarium", "coverage", "transport", "evacuation-calm"])
def test_copies_and_pickles_have_the_same_future(name):
    world = flockd.World(name)
    world.step(20)
    world.save("kept")
    copies = world.copy(), copy.copy(world), copy.deepcopy(world), pickle.loads(pickle.dumps(world))
    future = hash_after_20(world)
    for other in copies:
        assert hash_after_20(other) == future
        other.load("kept")
        assert other.status()["tick"] == 20


def test_forked_workers_can_step_worlds():
    world = flockd.World({"count": 5000})
    world.step()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(hash_after_20, [world] * 2).get(60) == [hash_after_20(world)] * 2


def test_streams_step_a_world_that_is_resumed():
    world = flockd.World("predator")
    assert [state.tick for state in world.snapshots()] == [0]
    world.resume()
    assert [state.tick for state in itertools.islice(world.snapshots(), 3)] == [0, 1, 2]
    caught = next(world.events("caught"))
    assert caught["tick"] == world.status()["tick"] > 2


def test_a_notebook_gets_a_picture():
    picture = Image.open(io.BytesIO(flockd.World("maze")._repr_png_()))
    assert picture.width == 512 and len(picture.getcolors(2**24)) >= 3


def test_what_the_daemon_logs_is_a_warning():
    with pytest.warns(UserWarning, match="force"):
        flockd.World({"count": 3, "force": "v / 0"}).step()


def test_other_threads_run_while_it_steps_and_may_share_it():
    world, turns = flockd.World({"count": 2000}, threads=1), 0
    steppers = [threading.Thread(target=world.step, args=[1000]) for _ in range(2)]
    for stepper in steppers:
        stepper.start()
    while any(stepper.is_alive() for stepper in steppers):
        turns += 1
        time.sleep(0.001)
    assert turns > 5 and world.status()["tick"] == 2000


def interrupt_soon():
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()


def test_ctrl_c_ends_a_long_run_of_steps_at_a_whole_tick():
    world, twin = flockd.World({"count": 3000}), flockd.World({"count": 3000})
    with pytest.raises(KeyboardInterrupt):
        interrupt_soon()
        world.step(10**12)
    twin.step(world.status()["tick"])
    assert world.state_hash() == twin.state_hash()


def test_ctrl_c_ends_one_long_step_of_a_world_or_a_batch():
    crush = {"count": 1_000_000, "world": [100, 100], "observes": {"nearest": 0, "rays": 0}}
    world, env = flockd.World(crush), flockd.VectorEnv(crush, 1, control="added_acceleration")
    env.reset()
    actions = np.zeros(env.action_shape, np.float32)
    for step in world.step, lambda: env.step(actions):
        with pytest.raises(KeyboardInterrupt):
            interrupt_soon()
            step()
    assert world.status()["tick"] == 0
    with pytest.raises(flockd.CommandError, match="interrupted"):
        env.step(actions)


def test_a_handler_that_raises_nothing_lets_the_steps_go_on():
    world, signals = flockd.World({"count": 5000}, threads=1), []
    before = signal.signal(signal.SIGINT, lambda *_: signals.append(world.status()["tick"]))
    try:
        interrupt_soon()
        assert world.step(10_000) == 10_000
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(signals) == 1 and signals[0] < 10_000


def endless_list():
    endless = []
    endless.append(endless)
    return endless


@pytest.mark.parametrize("value", [
    float("nan"), np.inf, 10**400, 2**64, -2**70, endless_list(), object(), "\ud800", b"\xff",
    {1: 2}, np.zeros((2, 2)), {1, 2}, "é" * 999])
def test_any_value_is_refused_with_an_exception_and_changes_nothing(value):
    world = flockd.World({"count": 5})
    before = world.get()
    for attempt in (lambda: world.set(count=value), lambda: world.step(value),
                    lambda: world.call(value), lambda: world.load_scenario({"count": value}),
                    lambda: flockd.World({"count": value}), lambda: flockd.World(threads=value)):
        with pytest.raises((flockd.CommandError, TypeError, ValueError)):
            attempt()
    assert world.get() == before


def test_the_native_objects_cannot_be_misused():
    from flockd import _native
    env = flockd.VectorEnv("search", 2)
    env.reset()
    right = env._empty_outcomes()
    for attempt in (lambda: _native.Run.__new__(_native.Run).call({}), _native.Batch,
                    lambda: _native.Run.call(None, {}), lambda: _native.restore(b"x" * 99, {}, 0),
                    lambda: env._batch.step(np.zeros(3), right), lambda: env._batch.run(2, 0),
                    lambda: env._batch.restart(np.zeros(2, np.uint64), right[:4]),
                    lambda: env._batch.restart(np.zeros(2, np.uint64), (b"",) * 9)):
        with pytest.raises((flockd.CommandError, TypeError, RuntimeError, IndexError, BufferError)):
            attempt()


def test_the_stubs_declare_all_that_the_native_part_has(root):
    from flockd import _native
    stubs = (root / "protocol/python/flockd/_native.pyi").read_text()
    names = [name for owner in (_native, _native.Run, _native.Batch) for name in vars(owner)]
    assert sorted(re.findall(r"(?:def|class) (\w+)", stubs)) == sorted(
        name for name in names if not name.startswith("_"))


def test_a_closed_world_says_so():
    with flockd.World() as world:
        state = world.snapshot()
    for call in world.step, world.copy, lambda: pickle.dumps(world):
        with pytest.raises(flockd.CommandError, match="closed"):
            call()
    assert len(state.positions()) == 500


def run_python(code, package):
    return subprocess.run([sys.executable, "-c", code], env={**os.environ, "PYTHONPATH": package},
                          text=True, capture_output=True, timeout=120)


def test_the_interpreter_can_end_while_another_thread_steps(bin_dir):
    done = run_python("""if True:
        import flockd, threading, time
        def step(world):
            while True: world.step()
        threading.Thread(target=step, args=[flockd.World()], daemon=True).start()
        time.sleep(0.2)""", bin_dir.parent / "python")
    assert (done.returncode, done.stderr) == (0, "")


def test_without_the_native_part_a_daemon_still_serves(root, start):
    done = run_python("import flockd; print(flockd.start().step(2)); flockd.World()",
                      root / "protocol/python")
    assert done.stdout == "2\n" and "needs the package's native part" in done.stderr


def test_a_picture_has_y_downwards_as_the_viewer_has():
    picture = flockd.World({"count": 0, "map": {"rows": ["@@", ".."]}}).picture()
    assert picture[10, 10].sum() > picture[-10, 10].sum()


def test_a_timelines_region_and_batch_may_hold_formulas():
    spawn = {"cmd": "spawn", "count": "n", "region": {"shape": "circle", "center": ["n", 9],
                                                      "radius": 1}}
    world = flockd.World({"count": 0, "variables": {"n": 3},
                          "timeline": [{"tick": 0, "cmd": "batch", "commands": [spawn]}]})
    assert world.snapshot().x == pytest.approx([3] * 3, abs=1)
