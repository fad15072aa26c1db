#!/usr/bin/python3
"""Writes docs/reference.md from what the built programs declare.

usage: docs/write_reference.py [FILE]     FLOCKD_BUILD names a build folder other than build/.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterable

DOCS = Path(__file__).resolve().parent
BIN = Path(os.environ.get("FLOCKD_BUILD", DOCS.parent / "build")).resolve() / "bin"

Declared = dict[str, Any]

CONVENTIONS = """\
## Units

flockd has no fixed units. Choose a unit of *length* and a unit of *time*, and use them for every
key. A *tick* is one step of the simulation, and lasts `dt` units of time.

| Defaults of | Length | Time |
| --- | --- | --- |
| flocks | arbitrary; the world is 1000 by 700 | ticks, since `dt` is 1 |
| pedestrians and drone shows | metres | seconds; `dt` is 0.05 |

The tables below give each key's unit in brackets. Angles are in degrees, except for `noise` and
the angles in formulas, which are in radians. A daemon's `rate` is in ticks per second of real time,
and does not affect the results.

## Axes

A *point* is `[x, y]`, or `[x, y, z]` in 3-D. The world runs from `origin` to `origin + world`.

| Where | Which way is up |
| --- | --- |
| 3-D worlds | z is up, and the axes are right-handed. |
| 2-D worlds in `flockview` and `flockweb` | x points right and y points **down**, as on a screen. |
| The same, with a `floor_plan` | y points **up**, as on a plan. |
| Heat maps | y points up, or down with a grid `map`. A 3-D world is seen from above. |
| The command `picture` | y points up. A 3-D world is seen from above. |

The first row of a grid `map` has the lowest y. There is no gravity unless you add a `force`.

## Shapes

| Shape | Example | Worlds |
| --- | --- | --- |
| circle | `{"shape": "circle", "center": [400, 350], "radius": 60}` | 2-D |
| sphere | `{"shape": "sphere", "center": [400, 350, 100], "radius": 60}` | 3-D |
| box | `{"shape": "box", "min": [0, 0], "max": [200, 100]}` | 2-D, or 3-D with three numbers |
| polygon | `{"shape": "polygon", "points": [[0, 0], [90, 0], [0, 60]]}` | 2-D |

A box is parallel to the axes. A polygon has 3 to 10,000 points, and may be concave. At least part
of a shape must lie in the world. An obstacle, goal, source, zone or gauge has its own keys in the
same object as its shape."""


def output_of(program: str, *words: str) -> str:
    return subprocess.run([program, *words], executable=BIN / program, check=True, text=True,
                          stdout=subprocess.PIPE, env={"LC_ALL": "C"}).stdout


def description() -> Declared:
    with tempfile.TemporaryDirectory() as folder:
        control = ["--control", f"ipc://{folder}/control"]
        with subprocess.Popen([BIN / "flockd", *control, "--paused"], text=True,
                              stderr=subprocess.PIPE, env={"HOME": folder}) as daemon:
            try:
                assert daemon.stderr and any("ready at" in line for line in daemon.stderr)
                return dict(json.loads(output_of("flockctl", *control, "describe")))
            finally:
                daemon.terminate()


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |"
                     for line in lines)


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value:g}")


def allowed(field: Declared) -> str:
    if field.get("choices"):
        return code(field["choices"])
    bounds = [f"{word} {number(field[end])}" for word, end in (("from", "min"), ("to", "max"))
              if end in field]
    unit = f" ({field['unit']})" if field.get("unit") else ""
    spread = ", or a [spread](scenarios.md#agents-that-differ)" if field.get("spread") else ""
    return " ".join([field["type"], *bounds]) + unit + spread


def default(key: Declared) -> str:
    value = key["default"]
    if value is None:
        return "required" if key.get("required") else ""
    in_words = isinstance(value, str) and key["type"] not in ("text", "choice")
    return value if in_words else code([json.dumps(value)])


def key_table(keys: Iterable[Declared]) -> str:
    def row(key: Declared) -> list[str]:
        laws = f" Laws: {code(key['laws'])}." if key.get("laws") else ""
        return [code([key["name"]]), allowed(key), default(key), key["meaning"] + laws]

    return table(["Key", "Type and unit", "Default", "Meaning"], map(row, keys))


def command_section(command: Declared) -> str:
    arguments = [f"- `{field['name']}`, {'' if field.get('required') else 'optional, '}"
                 f"{allowed(field)}: {field['meaning']}" for field in command["arguments"]]
    reply = f"Reply: {command['gives']}." if command["gives"] else ""
    parts = [f"### `{command['name']}`", command["meaning"], "\n".join(arguments), reply]
    return "\n\n".join(filter(None, parts))


def help_sections() -> list[str]:
    listed = output_of("flocklab", "--help").split("Subcommands:")[1].split("\n\n")[0]
    calls = [["flockd"], ["flockctl"], ["flockview"], ["flockweb"]]
    calls += [["flocklab", name] for name in re.findall(r"^  (\S+)", listed, re.MULTILINE)]
    return [f"### {' '.join(call)}\n\n```text\n{output_of(*call, '--help').strip()}\n```"
            for call in calls]


def page(declared: Declared) -> str:
    keys = declared["keys"]
    return "\n\n".join([
        "# Reference",
        "`docs/write_reference.py` generates this page from the `describe` command and from "
        "`--help`.\nRun it after changing a declaration; a test fails until then.",
        "[Units](#units) · [Axes](#axes) · [Shapes](#shapes) · [Scenario keys](#scenario-keys) · "
        "[Metrics](#metrics) ·\n[Commands](#commands) · [Limits](#limits) · [Programs](#programs)",
        CONVENTIONS,
        "## Scenario keys",
        "### World keys", key_table(key for key in keys if not key["per_species"]),
        "### Species keys",
        "At the top level of a scenario, these keys apply to every species.",
        key_table(key for key in keys if key["per_species"]),
        *(f"### {kind.capitalize()} keys\n\n{key_table(own)}"
          for kind, own in declared["things"].items()),
        "## Metrics",
        table(["Metric", "Unit", "Meaning"],
              ([code([metric["name"]]), metric.get("unit", ""), metric["meaning"]]
               for metric in declared["metrics"] + declared["place_metrics"])),
        "## Commands", *map(command_section, declared["commands"]),
        "## Limits",
        "Most limits depend on the daemon's memory or its limit on open files. `flockctl describe` "
        "gives\ntheir values, and [server.md](server.md#limits) explains them.",
        "\n".join(f"- `{name}`" for name in declared["limits"]),
        "## Programs", *help_sections()]) + "\n"


if __name__ == "__main__":
    target = Path(sys.argv[1]) if len(sys.argv) > 1 else DOCS / "reference.md"
    target.write_text(page(description()))
