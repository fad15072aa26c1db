"""VTK and Blender load the series. `.ci/full readers` installs them and runs this."""
import subprocess

import numpy
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from point_clouds import SCENARIOS, assert_frame, expected_frames

WORDS = "--steps 4 --every 2"
FLOAT_ERROR = {"flat": 0.04, "deep": 2e-5}  # of readers that keep positions as floats
IN_BLENDER = """
import bpy, numpy
for frame in range(3):
    bpy.ops.import_mesh.ply(filepath=f"path_{frame:06}.ply")
    numpy.save(f"{frame}.npy", [vertex.co[:] for vertex in bpy.context.object.data.vertices])
"""
each_scenario = pytest.mark.parametrize("name", SCENARIOS)


def loaded_by(reader, path):
    complaints = []
    for event in ("ErrorEvent", "WarningEvent"):
        reader.AddObserver(event, lambda *arguments: complaints.append(arguments))
    reader.SetFileName(str(path))
    reader.Update()
    assert not complaints
    return reader.GetOutput()


@each_scenario
def test_vtk_loads_a_vtp_series(lab, name):
    lab("run", SCENARIOS[name], WORDS, "--trajectory path.vtp")
    for frame, expected in enumerate(expected_frames(lab, SCENARIOS[name], WORDS)):
        cloud = loaded_by(vtkXMLPolyDataReader(), lab.folder / f"path_{frame:06}.vtp")
        assert_frame(expected, vtk_to_numpy(cloud.GetPoints().GetData()),
                     vtk_to_numpy(cloud.GetPointData().GetVectors()))
        assert list(vtk_to_numpy(cloud.GetPointData().GetArray("id"))) == list(expected[:, 6])
        assert cloud.GetCell(0).GetNumberOfPoints() == len(expected)
        fields = cloud.GetFieldData()
        assert fields.GetArray("TimeValue").GetValue(0) == 2 * frame * SCENARIOS[name].get("dt", 1)
        first_name = fields.GetAbstractArray("species_names").GetValue(0)
        assert first_name == ("a <b> é" if name == "flat" else "boids")


@each_scenario
def test_vtk_loads_a_ply_series(lab, name):
    lab("run", SCENARIOS[name], WORDS, "--trajectory path.ply")
    for frame, expected in enumerate(expected_frames(lab, SCENARIOS[name], WORDS)):
        cloud = loaded_by(vtkPLYReader(), lab.folder / f"path_{frame:06}.ply")
        assert_frame(expected, vtk_to_numpy(cloud.GetPoints().GetData()),
                     vtk_to_numpy(cloud.GetPointData().GetNormals()), FLOAT_ERROR[name])


@pytest.mark.parametrize("ending, reader", [("vtp", vtkXMLPolyDataReader), ("ply", vtkPLYReader)])
def test_vtk_loads_an_empty_world(lab, ending, reader):
    lab("run", {"count": 0}, f"--steps 0 --out last.{ending}")
    assert loaded_by(reader(), lab.folder / f"last.{ending}").GetNumberOfPoints() == 0


@each_scenario
def test_blender_loads_the_positions(lab, name):
    lab("run", SCENARIOS[name], WORDS, "--trajectory path.ply")
    # Blender takes its library from the first Python on the PATH, which must be Debian's.
    subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1",
                    "--python-expr", IN_BLENDER], cwd=lab.folder, check=True, timeout=300,
                   env={"PATH": "/usr/bin", "HOME": lab.folder})
    for frame, expected in enumerate(expected_frames(lab, SCENARIOS[name], WORDS)):
        numpy.testing.assert_allclose(numpy.load(lab.folder / f"{frame}.npy"), expected[:, :3],
                                      rtol=0, atol=FLOAT_ERROR[name])
