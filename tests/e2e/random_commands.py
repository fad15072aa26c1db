"""Draws commands from what `describe` lists, so that new commands and keys are drawn too."""
import json
import random

NAMES = ("boids", "a", "b")
MOST_AGENTS = 12


class RandomCommands:
    def __init__(self, description, seed):
        self.chance = random.Random(seed)
        self.commands = [command for command in description["commands"]
                         if command["changes_world"] and command["name"] != "load"]
        self.keys = {key["name"]: key for key in description["keys"]}
        self.things = description["things"]
        self.metrics = [metric["name"] for metric in description["metrics"]]
        self.scenario, self.ids = {}, []

    def look_at(self, scenario, ids):
        self.scenario, self.ids = scenario, ids

    def pick(self, *choices):
        return self.chance.choice(choices)

    def several(self, make, most=2):
        return [make() for _ in range(self.chance.randint(0, most))]

    def command(self):
        weights = [28 if spec["name"] == "set" else 1 for spec in self.commands]
        spec, = self.chance.choices(self.commands, weights)
        return {"cmd": spec["name"], **self.members(spec["arguments"], share=0.5)}

    def members(self, fields, share):
        return {field["name"]: self.value(field) for field in fields
                if field.get("required") or self.chance.random() < share}

    def value(self, field):
        """By its name where the type does not say enough."""
        name = field["name"]
        kind = name.removesuffix("s")
        if name in self.things and field["type"] != "list" and field["type"] != "text":
            return self.thing(name)
        if kind in self.things and field["type"] == "list":
            return self.several(lambda: self.thing(kind))
        if name.removesuffix("_id") in self.things and name.endswith("_id"):
            kind = name.removesuffix("_id")
            things = self.scenario.get(kind + "s") or self.scenario.get(kind) or []
            return self.pick(1, *[thing["id"] for thing in things if isinstance(thing, dict)])
        if field.get("spread") and self.chance.random() < 0.3:
            return self.spread(field)
        by_name = getattr(self, f"{field['type']}_{name.replace('.', '_')}", None)
        return (by_name or getattr(self, "any_" + field["type"]))(field)

    def any_number(self, field):
        low, high = field.get("min", -1e9), field.get("max", 2**64 - 1)
        if field.get("unit", "").startswith("agents"):
            high = min(high, MOST_AGENTS)
        usual = self.chance.uniform(0, self.pick(1, 5, 50))
        value = self.pick(usual, usual, low, high, -0.0, 1e-30, 1e-6, -usual, 1e6 * usual)
        return min(max(value, low), high) if value else max(value, low)

    def spread(self, field):
        low, high = sorted(self.any_number(field) for _ in range(2))
        return self.pick({"min": low, "max": high}, {"mean": high, "sd": (high - low) / 3})

    def any_integer(self, field):
        return int(self.any_number(field))

    def any_boolean(self, _):
        return self.pick(True, False)

    def any_text(self, _):
        return self.pick(*NAMES)

    def any_choice(self, field):
        return self.pick(*field["choices"])

    def any_point(self, _=None):
        return [low + self.pick(*[self.chance.uniform(0, side)] * 6, 0, side) or self.pick(0, -0.0)
                for low, side in zip(self.scenario["origin"], self.scenario["world"])]

    def any_points(self, _):
        return self.several(self.any_point)

    def any_names(self, _):
        return self.several(lambda: self.pick(*NAMES))

    def any_ids(self, _=None):
        return self.ids[:1]

    def any_shape(self, _=None):
        at, size = self.any_point(), min(self.scenario["world"]) * self.pick(1e-9, 0.02, 0.2, 2)
        return self.pick(
            {"shape": "circle", "center": at, "radius": size},
            {"shape": "circle", "center": at,
             "radius": "size" if self.scenario.get("variables") else size},
            {"shape": "box", "min": [x - size for x in at], "max": [x + size for x in at]},
            {"shape": "polygon", "points": [self.any_point() for _ in range(4)]})

    def any_any(self, _):
        return self.several(self.any_point, 1)

    any_list = any_object = any_any

    def thing(self, kind):
        fields = self.things[kind]
        has_shape = all(field["name"] != "position" for field in fields)
        return {**(self.any_shape() if has_shape else {}), **self.members(fields, share=0.3)}

    def some_values(self, keys):
        return {key["name"]: None if self.chance.random() < 0.1 else self.value(key)
                for key in self.chance.sample(keys, self.pick(1, 1, 2, 3))}

    def object_values(self, _):
        values = self.some_values(list(self.keys.values()))
        return {self.pick(name, f"species.{self.pick(*NAMES)}.{name}")
                if self.keys[name]["per_species"] else name: value
                for name, value in values.items()}

    def object_species(self, _=None):
        keys = [key for key in self.keys.values() if key["per_species"] and "." not in key["name"]]
        return {"name": self.pick(*NAMES), "count": 3, **self.some_values(keys)}

    def list_species(self, _):
        return self.several(self.object_species)

    def object_scenario(self, _):
        return {"count": 8, "path_cell_size": 20, **self.pick(
            {"world": [300, 200], "figures": [{"name": "a", "points": [[9, 9]]}]},
            {"world": [200, 150, 120]},
            {"figures": [{"name": "a", "text": "I"}], "show": {"sequence": [{"figure": "a"}]}},
            {"floor_plan": {"wkt": self.text_floor_plan_wkt(None)}},
            {"map": {"rows": ["....", ".@..", "...."], "cell_size": 50}})}

    def text_force(self, _):
        return self.pick("0", "v * random()", "vec(sin(t), p.x) / 9", "v / id", "v * exp(99)",
                         "v * phase", "total")

    text_formula_acceleration = text_formula_velocity = text_force

    def object_formula_let(self, field):
        name = "total" if field["name"] == "formula.sums" else field["name"].replace(".", "_")
        return {name: self.pick("o / d", "vj - v", "o * phase_j", "v")}

    object_formula_sums = object_formula_means = object_formula_nearest = object_formula_let

    def object_formula_state(self, _):
        return {name: {"start": self.pick("normal()", "1 / id"), "update": f"{name} * 1e9 + n"}
                for name in self.several(lambda: self.pick("phase", "age"))}

    def point_world(self, _):
        return [side * self.pick(0.9, 1.1) for side in self.scenario["world"]]

    def number_path_cell_size(self, _):
        return self.pick(1e-6, 20, 1e9)  # what lies between is slow

    def point_origin(self, _):
        return [self.chance.uniform(-9, 9) for _ in self.scenario["world"]]

    def text_floor_plan_wkt(self, _):
        return "POLYGON ((-0.1 3.3, 300 3.3, 250 200, -0.1 200, -0.1 3.3), (9 9, 60 9, 9 70, 9 9))"

    def object_variables(self, _):
        return {"size": self.chance.uniform(1, 30)}

    def list_gauges(self, _):
        return [{"name": self.pick(*NAMES),
                 **self.pick({"line": [self.any_point(), self.any_point()]}, self.any_shape())}]

    def names_map_rows(self, _):
        return ["..", ".@"]

    def list_commands(self, _):
        return self.several(self.own_command, 3)

    def integer_tick(self, _):
        return self.pick(0, 1, 2, 5)

    integer_index = integer_tick

    def object_files(self, _):
        return {}

    def object_zone(self, _=None):
        return {**self.any_shape(), "speed_factor": self.pick(0.001, 0.5, 10)}

    def object_gauge(self, _):
        return self.list_gauges(None)[0]

    def names_view_sliders(self, _):
        return self.several(lambda: self.pick("noise", "species.a.count", "variables.size"))

    def object_view_ranges(self, _):
        return {"noise": [0, self.pick(0, 2)]}

    def names_view_plots(self, _):
        return self.several(lambda: self.pick(*self.metrics))

    def names_view_overlays(self, _):
        return self.several(lambda: self.pick("trails", "density"))

    def text_color(self, _):
        return "#102030"

    def text_key(self, _):
        return self.pick(*[name for name, key in self.keys.items() if key["type"] == "number"
                           and name != "path_cell_size"])

    def own_command(self):
        command = self.command()
        return {"cmd": "reset"} if "timeline" in json.dumps(command) else command

    def object_monitor(self, _=None):
        return {"name": self.pick(*NAMES), "when": f"-1 < {self.pick(*self.metrics)} < 9",
                "for": self.pick(3, 20), "then": self.own_command()}

    def list_monitors(self, _):
        return self.several(self.object_monitor)

    def list_timeline(self, _):
        return self.several(lambda: {"every": self.pick(2, 9), **self.own_command()})

    def list_figures(self, _):
        return [{"name": name, "points": [self.any_point() for _ in range(5)]} for name in NAMES]

    def list_show_sequence(self, _):
        return self.several(lambda: {"figure": self.pick(*NAMES), "hold": self.pick(0, 2)})

    def list_safety_no_fly(self, _):
        return self.several(self.any_shape)

    def list_zones(self, _):
        return self.several(self.object_zone)

    def any_network(self, _):
        weights = [[self.any_number({"min": -1e4, "max": 1e4}) for _ in range(7)] for _ in range(6)]
        depth = self.chance.randint(24, 30)
        return {"layers": [weights], "about": json.loads("[" * depth + "]" * depth)}
