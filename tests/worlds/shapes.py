"""Shapes for scenarios, and geometry that shares nothing with the engine's."""
import numpy as np


def box(low, high, **more):
    return {"shape": "box", "min": list(low), "max": list(high), **more}


def ball(center, radius, **more):
    kind = "circle" if len(center) == 2 else "sphere"
    return {"shape": kind, "center": list(center), "radius": radius, **more}


def polygon(points, **more):
    return {"shape": "polygon", "points": [list(point) for point in points], **more}


def agent(x, y, vx=0, vy=0, **more):
    return {"x": x, "y": y, "vx": vx, "vy": vy, **more}


def edges_of(shape):
    points = np.array(shape["points"], float)
    return zip(points, np.roll(points, 1, 0))


def side(a, b, points):
    return ((b - a)[..., 0] * (points - a)[..., 1] - (b - a)[..., 1] * (points - a)[..., 0])


def touches(shape, starts, ends):
    """Which of these straight moves have a point inside the shape."""
    way = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        if shape["shape"] == "box":
            low, high = (shape["min"] - starts) / way, (shape["max"] - starts) / way
            entry, leaving = np.minimum(low, high).max(1), np.maximum(low, high).min(1)
            return np.maximum(entry, 0) <= np.minimum(leaving, 1)
        if shape["shape"] != "polygon":
            share = np.nan_to_num(((shape["center"] - starts) * way).sum(1) / (way * way).sum(1))
            nearest = starts + way * share.clip(0, 1)[:, None]
            return np.linalg.norm(nearest - shape["center"], axis=1) < shape["radius"]
    inside, crosses = np.zeros(len(starts), bool), np.zeros(len(starts), bool)
    for a, b in edges_of(shape):
        spans = (a[1] > starts[:, 1]) != (b[1] > starts[:, 1])
        inside ^= spans & (side(a, b, starts) * (b[1] - a[1]) > 0)
        crosses |= ((side(a, b, starts) * side(a, b, ends) < 0)
                    & (side(starts, ends, a) * side(starts, ends, b) < 0))
    return inside | crosses


def assert_clear(film, obstacles, torus=None):
    """No move of the film touches an obstacle. On a torus, moves are under half its size."""
    starts, ends = map(film.positions, film.moves())
    assert len(starts) > 0
    shifts = [0]
    if torus:
        ends = ends - np.round((ends - starts) / torus) * torus
        shifts = (np.array(list(np.ndindex(*[3] * len(torus)))) - 1) * torus
    for shape in obstacles:
        for shift in shifts:
            assert not touches(shape, starts + shift, ends + shift).any(), shape
