// How the agents of a species look, from what the scenario says and what the frame holds.
import { Frame, Group } from "./frame";
import { Scenario, Species } from "./messages";
import { COLORS, RAMPS } from "./palette";
import { SOURCES } from "./shaders";

/** With more agents than this, each is a faint dot, and together they show the density. */
const MOST_SHAPES = 20_000;
const LIGHT = ["red", "green", "blue"];

export interface Look {
  shape: string;
  /** From the centre to the tip: in the world, and the least on the screen. */
  halfLength: number;
  leastPixels: number;
  opacity: number;
  ramp: string[];
  source: (typeof SOURCES)[number];
  values: Uint8Array[];
}

const stateIndex = (frame: Frame, name: string) => frame.states.findIndex((s) => s.name === name);
export const hasLight = (frame: Frame) => LIGHT.every((name) => stateIndex(frame, name) >= 0);

/** What colour shows: species, heading, speed, energy, light or the name of a state. */
export function coloringOf(scenario: Scenario, frame: Frame): string {
  const asked = scenario.view?.color_by ?? "auto";
  const isThere =
    ["species", ...Object.keys(RAMPS)].includes(asked) || stateIndex(frame, asked) >= 0;
  if (isThere) return asked;
  if (hasLight(frame)) return "light";
  const state = frame.states.find((one) => one.hasOwnRange);
  if (state) return state.name;
  if (scenario.species.length > 1 || scenario.formation) return "species";
  return scenario.species[0]?.law === "pedestrian" ? "speed" : "heading";
}

export function markerLook(shape: string, color: string, leastPixels: number): Look {
  return {
    shape,
    halfLength: 0,
    leastPixels,
    opacity: 1,
    ramp: [color],
    source: "value",
    values: [],
  };
}

function colorsOf(coloring: string, frame: Frame, group: Group): Partial<Look> {
  const column = (name: string) => group.states[stateIndex(frame, name)];
  if (coloring === "species") return {};
  if (coloring === "heading" || coloring === "speed") {
    return { source: coloring, ramp: RAMPS[coloring] };
  }
  if (coloring === "energy") return { ramp: RAMPS.energy, values: [group.energy] };
  if (coloring === "light" && hasLight(frame))
    return { source: "light", values: LIGHT.map(column) };
  return { ramp: RAMPS.speed, values: [column(coloring)] };
}

/** As large as leaves neighbours apart, and larger for a predator. */
function halfLengthOf(species: Species, scenario: Scenario, frame: Frame): number {
  const { view, body_radius: body, chases } = species;
  if (view?.size) return view.size / 2;
  const radius = typeof body === "number" ? body : body.max;
  if (radius > 0) return radius;
  const prey = chases.length > 0 ? scenario.species[0] : species;
  const size = Math.min(0.16 * prey.perception_radius, 0.4 * prey.separation_radius);
  const room = Math.sqrt((frame.world[0] * frame.world[1]) / frame.count);
  return chases.length > 0 ? 2.2 * size : Math.min(size, 0.4 * room);
}

export function lookOf(scenario: Scenario, frame: Frame, group: Group): Look {
  const species: Species | undefined = scenario.species[group.species];
  if (!species) return markerLook("disc", COLORS.quiet, 2); // the scene will soon tell of it
  const hunts = species.chases.length > 0;
  const isCrowd = group.position[0].length > MOST_SHAPES;
  const usual = species.law === "pedestrian" ? "person" : hasLight(frame) ? "drone" : "dart";
  const asked = species.view?.shape ?? "auto";
  return {
    ...markerLook(asked === "auto" ? usual : asked, species.color, isCrowd ? 0.7 : hunts ? 7 : 2.5),
    halfLength: halfLengthOf(species, scenario, frame),
    opacity: isCrowd ? 0.6 : 1,
    ...(hunts ? {} : colorsOf(coloringOf(scenario, frame), frame, group)),
  };
}
