"""Each shipped scenario shows what its description says."""
import numpy as np

from shapes import ball, touches


def heading(film, tick, species=None):
    velocities = film.velocities(film.at(tick, species))
    return (velocities / np.linalg.norm(velocities, axis=1, keepdims=True)).mean(0)


def test_classic_groups_merge_and_align(studio):
    series = studio.series("classic", 2000, 100)
    assert series["polarization"][0] < 0.2 and series["polarization"][-1] > 0.7
    assert series["clusters"][-1] < series["clusters"][1]


def test_aquarium_food_keeps_the_fish_going(studio):
    fed = studio.state("aquarium", 1500)
    starved = studio.state("aquarium", 1500, keys={"timeline": []})
    assert len(fed) == 5000
    assert fed["energy"].mean() > starved["energy"].mean() + 0.1


def test_predator_catches_and_the_school_is_refilled(studio):
    metrics = studio.metrics("predator", 1500)
    assert metrics["caught"] > 10 and metrics["count"] > 1150


def test_murmuration_stays_over_the_roost_and_parts_for_the_hawk(studio):
    def close_to_hawk(film):
        return sum((np.linalg.norm(film.positions(film.at(tick, "starling"))
                                   - film.positions(film.at(tick, "hawk")), axis=1) < 30).sum()
                   for tick in range(200, 801, 20))
    film = studio.film("murmuration", 800, 20)
    assert np.median(np.linalg.norm(film.positions(film.at(800)) - [700, 500, 350], axis=1)) < 400
    fearless = studio.film("murmuration", 800, 20, keys={"species.starling.flees": []})
    assert close_to_hawk(film) < close_to_hawk(fearless) / 2


def test_starlings_leave_none_alone_as_those_with_a_radius_do(studio):
    def stragglers(neighbours):
        film = studio.film("starlings", 900, 150,
                           keys={"species.starling.nearest_neighbors": neighbours})
        flocks = [film.positions(film.at(tick, "starling")) for tick in range(300, 901, 150)]
        return sum(((np.linalg.norm(flock[:, None] - flock, axis=2) < 160).sum(1) <= 7).sum()
                   for flock in flocks)
    assert stragglers(7) <= 5 and stragglers(0) > 30


def test_million_has_a_million_that_begin_to_flock(studio):
    series = studio.series("million", 30, 30)
    assert series["count"][-1] == 1e6
    assert series["mean_neighbors"][-1] > series["mean_neighbors"][0]


def test_two_flocks_sort_themselves(studio):
    film = studio.film("two-flocks", 1500, 1500)

    def alike(tick):
        rows = film.at(tick)
        apart = np.linalg.norm(film.positions(rows)[:, None] - film.positions(rows), axis=2)
        return (rows["species"][apart.argsort(1)[:, 1]] == rows["species"]).mean()
    assert alike(0) < 0.6 and alike(1500) > 0.85


def test_fleet_sails_the_whole_course(studio):
    film = studio.film("fleet", 3500, 20)
    for waypoint in ([220, 800], [260, 200], [800, 430], [1360, 180], [1400, 820], [800, 860]):
        distance = np.linalg.norm(film.positions() - waypoint, axis=1)
        assert distance[film.rows["species"] == "flagship"].min() < 75
        assert len(set(film.rows["id"][distance < 75 + 1.3 * 125])) == 84  # in the outer screen


def test_scouts_lead_the_rest(studio):
    def eastward(**keys):
        return heading(studio.film("scouts", 1500, 1500, keys=keys), 1500, "bee")[0] > 0.85
    assert eastward()
    assert sum(eastward(seed=seed) for seed in range(3, 13)) >= 7
    unled = {"species.scout.direction": None}
    assert sum(eastward(seed=seed, **unled) for seed in range(3, 13)) <= 4


def test_maze_is_solved(studio):
    arrived = studio.series("maze", 2500, 500)["arrived"]
    assert arrived[-1] - arrived[-2] > 250


def test_evacuation_ends_and_panic_is_denser(studio):
    calm, panic = (studio.series(f"evacuation-{mood}", 3500, 25) for mood in ("calm", "panicked"))
    assert calm["arrived"][-1] == panic["arrived"][-1] == 400
    assert panic["peak_density"].max() > 1.2 * calm["peak_density"].max()


def test_evacuation_companions_stay_together(studio):
    def apart(keys):
        rows = studio.state("evacuation-calm", 750, keys=keys)
        pairs = rows["party"][1:] == rows["party"][:-1]
        return np.hypot(np.diff(rows["x"]), np.diff(rows["y"]))[pairs].mean()
    assert apart({}) < 0.8 * apart({"weights.party": 0})


def test_crossing_gates_take_turns(studio):
    film = studio.film("crossing", 2400, 10)
    before, after = film.moves()
    east = after["tick"][(before["x"] < 13.6) & (after["x"] > 13.6)] % 800
    south = after["tick"][(before["y"] < 7.6) & (after["y"] > 7.6)] % 800
    assert len(east) > 60 and ((east >= 80) & (east <= 410)).all()
    assert len(south) > 60 and ((south >= 480) | (south <= 10)).all()
    assert film.metrics["arrived"] > 200


def test_traffic_goes_in_waves_only_with_slow_reactions(studio):
    def speeds(keys):
        film = studio.film("traffic", 6000, 6000, keys=keys)
        return np.linalg.norm(film.velocities(film.at(6000)), axis=1)
    waves, steady = speeds({}), speeds({"reaction_time": 0})
    assert waves.min() < 0.15 and waves.max() > 1
    assert steady.min() > 0.5


def test_vicsek_is_ordered_until_the_noise_rises(studio):
    assert studio.metrics("vicsek", 1500)["polarization"] > 0.6
    assert studio.metrics("vicsek", 1500, keys={"noise": 5})["polarization"] < 0.1


def test_couzin_torus_mills(studio):
    assert studio.series("couzin-torus", 2000, 20)["milling"][50:].mean() > 0.5


def test_no_alignment_goes_nowhere(studio):
    series = studio.series("no-alignment", 1000, 20)
    assert series["polarization"][25:].mean() < 0.25
    assert series["mean_neighbors"][-1] > 2 * series["mean_neighbors"][0]


def test_no_cohesion_drifts_apart(studio):
    assert studio.metrics("no-cohesion", 200)["clusters"] > 25
    assert studio.metrics("no-cohesion", 200, keys={"weights.cohesion": 1})["clusters"] < 4


def test_burst_makes_a_ring(studio):
    film = studio.film("burst", 80, 80)
    radii = np.linalg.norm(film.positions(film.at(80)) - [500, 350], axis=1)
    assert np.percentile(radii, 10) > 0.45 * np.percentile(radii, 90)  # a full disc has 0.33


def test_split_and_merge_does_both(studio):
    film = studio.film("split-and-merge", 400, 5)
    beside = film.rows[abs(film.rows["x"] - 700) < 15]
    assert 0.15 < (beside["y"] < 400).mean() < 0.85
    assert not touches(ball((700, 400), 90), film.positions(), film.positions()).any()
    clusters = studio.series("split-and-merge", 400, 5)["clusters"]
    assert clusters[0] == 1 and clusters.max() >= 2 and 1 in clusters[clusters.argmax():]


def test_school_empties_by_both_exits_and_sooner_with_a_wider_door(studio):
    narrow, wide = (studio.metrics("school", 1500, keys={"variables.width": width})
                    for width in (0.8, 3))
    assert wide["count"] == 0 < narrow["count"]
    assert wide["goals.main.arrived"] == wide["gauges.door.crossed"]
    assert 50 < wide["goals.side.arrived"] < wide["goals.main.arrived"]


def test_wind_drives_each_half_its_own_way(studio):
    agents = studio.state("wind", 600)
    assert np.corrcoef(np.sin(2 * np.pi * agents["y"] / 700), agents["vx"])[0, 1] > 0.7


def test_cucker_smale_agree_unless_their_pull_falls_off_fast(studio):
    assert studio.metrics("cucker-smale", 600)["polarization"] > 0.99
    assert studio.metrics("cucker-smale", 600, keys={"variables.beta": 4})["polarization"] < 0.3


def test_boats_move_the_way_that_they_point_and_form_a_fleet(studio):
    agents = studio.state("boats", 1500)
    course = np.exp(1j * np.arctan2(agents["vy"], agents["vx"]))
    assert np.median((course / np.exp(1j * agents["state.angle"])).real) > 0.95
    assert abs(course.mean()) > 0.7
