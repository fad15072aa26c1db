"""Readers of .vtp and .ply files that share nothing with flockd's writers."""
from xml.etree import ElementTree

import numpy

SCENARIOS = {
    "flat": {"origin": [500_000, -40], "species": [{"name": "a <b> é", "count": 30},
                                                   {"name": "c", "count": 3000}]},
    "deep": {"world": [300, 200, 100], "count": 50, "dt": 0.5},
}


def expected_frames(lab, scenario, words):
    """Each frame of the CSV trajectory, as positions, velocities and ids."""
    lab("run", scenario, words, "--trajectory path.csv")
    frames = {}
    for row in lab.rows("path.csv"):
        frames.setdefault(row["tick"], []).append(
            [float(row.get(name, 0)) for name in ("x", "y", "z", "vx", "vy", "vz", "id")])
    return [numpy.array(frame) for frame in frames.values()]


def assert_frame(expected, position, velocity, position_error=1e-6):
    numpy.testing.assert_allclose(position, expected[:, :3], rtol=0, atol=position_error)
    numpy.testing.assert_array_equal(velocity, expected[:, 3:6].astype("f4"))


def read_vtp(path):
    xml, appended = path.read_bytes().split(b'<AppendedData encoding="raw">\n_', 1)
    root = ElementTree.fromstring(xml + b"</VTKFile>")
    arrays = {field.get("Name"): field.text for field in root.iter("Array")}
    for array in root.iter("DataArray"):
        start = int(array.get("offset")) + 8
        size = int.from_bytes(appended[start - 8:start], "little")
        values = numpy.frombuffer(appended[start:start + size], array.get("type").lower())
        is_vector = array.get("NumberOfComponents") == "3"
        arrays[array.get("Name")] = values.reshape(-1, 3) if is_vector else values
    assert int(root.find("PolyData/Piece").get("NumberOfPoints")) == len(arrays["position"])
    return arrays


def read_ply(path):
    header, body = path.read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in header.decode().splitlines()]
    assert lines[:2] == [["ply"], ["format", "binary_little_endian", "1.0"]]
    types = {"double": "<f8", "float": "<f4", "uint": "<u4"}
    rows = numpy.frombuffer(body, [(line[2], types[line[1]]) for line in lines
                                   if line[0] == "property"])
    assert ["element", "vertex", str(len(rows))] in lines
    vectors = {name: numpy.column_stack([rows[prefix + axis] for axis in "xyz"])
               for name, prefix in (("position", ""), ("velocity", "v"), ("normal", "n"))}
    return {**vectors, "id": rows["id"], "species": rows["species"]}
