import numpy as np
import pytest

from shapes import agent, assert_clear, ball, box, polygon, touches


def random_shape(chance, world):
    middle = chance.uniform(0, world)
    kind = chance.integers(2 if len(world) == 3 else 4)
    if kind == 0:
        return ball(middle, chance.uniform(1, 40))
    if kind == 1:
        half = chance.permutation([chance.uniform(0.1, 1), *chance.uniform(5, 80, len(world) - 1)])
        return box(middle - half, middle + half)
    angles = np.sort(chance.uniform(0, 2 * np.pi, chance.integers(3, 12)))
    spokes = np.stack([np.cos(angles), np.sin(angles)], 1) * chance.uniform(2, 70, (len(angles), 1))
    return polygon(middle + spokes - spokes.mean(0))


@pytest.mark.parametrize("seed", range(32))
def test_no_move_touches_an_obstacle(studio, seed):
    chance = np.random.default_rng(seed)
    world = [300, 200, 150][:3 if seed % 8 >= 6 else 2]
    mode = ["wrapping", "bounce", "wrapping", "clamp", "wrapping", "soft", "wrapping", "bounce"]
    obstacles = [random_shape(chance, world) for _ in range(8)]
    film = studio.film({
        "seed": seed, "world": world, "boundary_mode": mode[seed % 8], "obstacles": obstacles,
        "count": 100, "law": chance.choice(["reynolds", "linear", "vicsek", "couzin"]),
        "max_speed": chance.choice([3.0, 20.0, 60.0]),
        "weights": {"obstacle": chance.choice([0.0, 2.0])}}, 100)
    assert_clear(film, obstacles, world if mode[seed % 8] == "wrapping" else None)
    starts, ends = map(film.positions, film.moves())
    assert (starts != ends).any(1).mean() > 0.5


def test_a_crush_in_a_concave_corner_stays_outside(studio):
    vee = polygon([(100, 100), (300, 200), (100, 300), (299, 200)])
    film = studio.film({
        "world": [400, 400], "count": 300, "start": ball((150, 200), 40), "obstacles": [vee],
        "boundary_mode": "bounce", "max_speed": 10, "max_force": 5, "weights": {"obstacle": 0},
        "attractors": [{"position": [330, 200], "radius": 400, "strength": 5}]}, 200)
    assert_clear(film, [vee])
    assert np.median(film.at(200)["x"]) > 270


def test_map_walls_hold_at_ten_times_their_thickness(studio):
    rows = ["." * row + "@" + "." * (59 - row) for row in range(60)]
    film = studio.film({"map": {"rows": rows, "cell_size": 1}, "max_speed": 10, "count": 200,
                        "start": box((40, 0), (60, 20)), "perception_radius": 5}, 200)
    assert (film.rows["x"] > film.rows["y"]).all()


@pytest.mark.parametrize("shape", [
    ball((0, 350), 300), box((100, -1), (900, 701)),
    polygon([(100, 100), (900, 100), (500, 300), (900, 600), (100, 600)])])
def test_those_under_a_new_obstacle_are_moved_out(studio, shape):
    film = studio.film({"timeline": [{"tick": 1, "cmd": "add_obstacle", "obstacle": shape}]}, 1)
    before, after = film.positions(film.at(0)), film.positions(film.at(1))
    assert touches(shape, before, before + 1e-9).sum() > 50
    assert len(after) == 500
    assert not any(touches(shape, at, at + 1e-9).any() for at in (after, after - [1000, 0]))


def test_an_agent_steers_round_before_it_touches(studio):
    film = studio.film({"obstacles": [ball((500, 350), 40)]}, 100, agents=[agent(350, 350, 3)])
    assert np.linalg.norm(film.positions() - [500, 350], axis=1).min() > 40.1
    assert film.rows["x"].max() > 520


def test_an_obstacle_goes_when_its_lifetime_ends(studio):
    wall = box((500, -1), (510, 701), lifetime=100)
    film = studio.film({"obstacles": [wall], "direction": [1, 0], "max_force": 0.5}, 200,
                       agents=[agent(450, 350, 3)])
    assert film.rows["x"][:101].max() < 500 < 510 < film.rows["x"].max()


@pytest.mark.parametrize("scenario, cause", [
    ({"obstacles": [box((-1, -1), (1001, 701))]}, "no free room"),
    ({"obstacles": [ball((5, 5), -1)]}, "obstacles[0].radius"),
    ({"obstacles": [box((9, 9), (1, 1))]}, "min must not be above"),
    ({"obstacles": [polygon([(1, 1), (2, 2)])]}, "from 3 to"),
    ({"obstacles": [polygon([(1, 1), (2, 2), (3, 3)])]}, "one line"),
    ({"obstacles": [ball((5000, 5), 1)]}, "outside the world"),
    ({"obstacles": [{"shape": "cirle"}]}, "circle, sphere, box, polygon"),
    ({"world": [9, 9, 9], "obstacles": [polygon([(1, 1), (2, 1), (3, 3)])]}, "2-D"),
    ({"map": {"rows": ["...", ".."]}}, "row 2 of the map has 2"),
    ({"map": {"rows": ["..x"]}}, "column 3"),
    ({"map": {"rows": ["@@"]}}, "no free room"),
    ({"map": {"file": "absent.map"}}, "absent.map"),
])
def test_bad_terrain_is_refused(studio, scenario, cause):
    assert cause in studio.refusal(scenario)


def test_a_start_inside_an_obstacle_is_refused(studio):
    assert "agent 0 is inside" in studio.refusal({"obstacles": [ball((50, 50), 9)]},
                                                 agents=[agent(50, 52)])


@pytest.mark.parametrize("text", [
    "\ufefftype octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\n..T\r\n\r\n",
    "My floor\n\nTYPE OCTILE\nHeight 2\nWidth 3\nMap\n.@. \n\n..t", ".@.\n..T\n"])
def test_a_map_reads_the_same_however_it_was_saved(studio, text):
    (studio.folder / "floor.map").write_bytes(text.encode())
    clean = studio.film({"map": {"rows": [".@.", "..T"]}, "count": 5}, 3)
    saved = studio.film({"map": {"file": "floor.map"}, "count": 5}, 3)
    assert saved.report["state_hash"] == clean.report["state_hash"]
