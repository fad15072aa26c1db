"""Trajectories as series of .vtp and .ply files."""
import pytest

from point_clouds import SCENARIOS, assert_frame, expected_frames, read_ply, read_vtp

READERS = {"vtp": read_vtp, "ply": read_ply}
each_format = pytest.mark.parametrize("ending", READERS)


@each_format
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_series_has_what_the_csv_has(lab, name, ending):
    words = "--steps 6 --every 3"
    frames = expected_frames(lab, SCENARIOS[name], words)
    lab("run", SCENARIOS[name], words, f"--trajectory path.{ending} --out last.{ending}")
    files = sorted(lab.folder.glob(f"path*.{ending}"))
    assert [file.name for file in files] == [f"path_00000{i}.{ending}" for i in range(3)]
    for file, expected in zip(files, frames, strict=True):
        cloud = READERS[ending](file)
        assert_frame(expected, cloud["position"], cloud["velocity"])
        assert list(cloud["id"]) == list(expected[:, 6])
        assert cloud["species"].sum() == (3000 if name == "flat" else 0)
    assert (lab.folder / f"last.{ending}").read_bytes() == files[-1].read_bytes()


def test_a_vtp_file_has_its_time_and_a_ply_file_has_velocities_as_normals(lab):
    lab("run", SCENARIOS["deep"], "--steps 6 --out last.vtp --trajectory path.ply")
    vtp, ply = read_vtp(lab.folder / "last.vtp"), read_ply(lab.folder / "path_000006.ply")
    assert (vtp["tick"], vtp["TimeValue"]) == ("6", "3")
    assert (ply["normal"] == vtp["velocity"]).all()


@each_format
def test_an_empty_world_gives_an_empty_cloud(lab, ending):
    lab("run", {"count": 0}, f"--steps 0 --trajectory path.{ending}")
    assert len(READERS[ending](lab.folder / f"path_000000.{ending}")["position"]) == 0


def test_a_series_replaces_a_longer_one_and_nothing_else(lab):
    lab.write("path_240101.ply", "mine")
    lab("run", "classic", "--steps 5 --trajectory path.ply")
    lab("run", "classic", "--steps 1 --trajectory path.ply")
    assert lab.files() == ["path_000000.ply", "path_000001.ply", "path_240101.ply"]


def test_a_refused_run_leaves_the_old_series(lab):
    lab("run", "classic", "--steps 2 --trajectory path.vtp")
    assert "cohesoin" in lab.refusal("run", "classic", "--steps 1 --trajectory path.vtp",
                                     "--set cohesoin=1")
    lab("run", "classic", "--steps 0 --save path_000003.vtp")
    assert "is a save" in lab.refusal("run", "classic", "--steps 1 --trajectory path.vtp")
    assert len(lab.files()) == 4
    assert "cannot write" in lab.attempt("run", "classic", "--steps 1 --trajectory no/a.vtp").stderr
