"""Flies a daemon's agents, and checks the safety layer's promise with geometry of its own."""
import numpy as np

STILL = {"count": 0, "min_speed": 0, "boundary_mode": "bounce"}


def box(low, high):
    return {"shape": "box", "min": list(low), "max": list(high)}


def ball(center, radius):
    return {"shape": "sphere" if len(center) == 3 else "circle", "center": list(center),
            "radius": radius}


def place(flock, positions, **keys):
    """Still agents, at these points."""
    return [flock.spawn(position=at, velocity=np.zeros(len(at)), **keys)[0] for at in positions]


def fly(flock, ticks, velocities=None):
    """Positions by tick and agent. velocities(positions) steers them all from outside."""
    frames = flock.snapshots()
    first = next(frames)
    ids, path = np.sort(first.id), [first.positions()]
    for _ in range(ticks):
        flock.act(ids, velocities=velocities(path[-1]), neighbors=0) if velocities else flock.step()
        path.append(next(frames).positions())
    return np.array(path)


def contains(shape, points):
    if shape["shape"] == "box":
        return ((points >= shape["min"]) & (points <= shape["max"])).all(-1)
    if shape["shape"] != "polygon":
        return np.linalg.norm(points - shape["center"], axis=-1) <= shape["radius"]
    corners = np.array(shape["points"]) @ [1, 1j] - (points @ [1, 1j])[..., None]
    return abs(np.angle(np.roll(corners, 1, -1) / corners).sum(-1)) > np.pi  # the winding number


def closest_approach(path, torus=None):
    """Of any pair, at any moment of any tick."""
    def shortest(offsets):
        return offsets - np.round(offsets / torus) * torus if torus else offsets

    first, second = np.triu_indices(path.shape[1], 1)
    moves = shortest(np.diff(path, axis=0))
    apart = shortest(path[:-1, first] - path[:-1, second])
    drift = moves[:, first] - moves[:, second]
    when = -(apart * drift).sum(-1) / np.maximum((drift * drift).sum(-1), 1e-300)
    return np.linalg.norm(apart + drift * when.clip(0, 1)[..., None], axis=-1).min(
        initial=np.inf)


def assert_within_body_limits(moves, scenario):
    velocities = moves / scenario.get("dt", 1)
    assert np.linalg.norm(velocities, axis=-1).max() <= scenario.get("max_speed", 3)
    assert abs(velocities[..., -1]).max() <= (scenario["safety"].get("max_climb_rate") or np.inf)
    accelerations = np.diff(velocities, axis=0) / scenario.get("dt", 1)
    assert np.linalg.norm(accelerations, axis=-1).max() <= scenario["sensing"]["max_acceleration"]


def assert_safe(path, scenario, rounding=0):
    safety = scenario["safety"]
    fence = safety.get("geofence")
    wraps = scenario.get("boundary_mode", "wrapping") == "wrapping" and not fence
    assert closest_approach(path, scenario["world"] if wraps else None) >= (
        safety["min_distance"] - rounding)
    moves = np.diff(path, axis=0)
    moves -= np.round(moves / scenario["world"]) * scenario["world"] * wraps
    if scenario.get("sensing", {}).get("max_acceleration"):
        assert_within_body_limits(moves, scenario)
    on_the_way = path[:-1] + moves * np.linspace(0, 1, 9)[:, None, None, None]
    assert not fence or contains(fence, on_the_way).all()
    for zone in safety.get("no_fly", []) + scenario.get("obstacles", []):
        assert not contains(zone, on_the_way).any()
