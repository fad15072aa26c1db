import { byId, labelOf, make, numberText, setText } from "./dom";
import { Key, Scene, Species, Spread } from "./messages";
import { clamp } from "./vector";

/** For so long after the user moves a control, older values from the daemon do not move it back. */
const ECHO_MS = 700;
const SLIDER_STEPS = 1000;

/** A slider over a wider range than this is finer at its low end. */
const WIDEST_LINEAR_RANGE = 2000;

type Range = [low: number, high: number];

/** One row of the panel. */
interface Setting {
  key: Key;
  label: string;
  /** The dotted key under which the value is found, and the one that `set` takes. */
  shownAs: string;
  setAs: string;
}

interface Control {
  parts: HTMLElement[];
  show(value: unknown): void;
}

/** Enters every value below an object by its dotted key. */
function flatten(owner: object, prefix: string, values: Map<string, unknown>): void {
  for (const [name, value] of Object.entries(owner) as [string, unknown][]) {
    values.set(prefix + name, value);
    const isGroup = typeof value === "object" && value !== null && !Array.isArray(value);
    if (isGroup) flatten(value, `${prefix}${name}.`, values);
  }
}

function numberIn(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  const spread = value as Spread | null | undefined;
  return spread?.max === undefined ? undefined : (spread.mean ?? (spread.min + spread.max) / 2);
}

/** It suits the value that the key has at first, be that in pixels or in metres. */
function rangeOf(key: Key, value = 0): Range {
  if (!key.slider) return value < 0 ? [2 * value, 0] : [0, 2 * value || 1];
  const [low, usual] = key.slider;
  let high = value > usual ? 2 * value : usual;
  while (key.type === "number" && low === 0 && value > 0 && value < high / 40) high /= 10;
  return [Math.min(low, value), high];
}

function sliderOf(key: Key, [low, high]: Range, change: (value: unknown) => void): Control {
  const power = high - low > WIDEST_LINEAR_RANGE ? 3 : 1;
  const output = make("output");
  const input = make("input", { type: "range", min: "0", max: `${SLIDER_STEPS}` });
  input.oninput = () => {
    const exact = low + (high - low) * (input.valueAsNumber / SLIDER_STEPS) ** power;
    const value = key.type === "integer" ? Math.round(exact) : Number(exact.toPrecision(3));
    setText(output, numberText(value));
    change(value);
  };
  const show = (value: unknown) => {
    const number = numberIn(value);
    const prefix = typeof value === "number" ? "" : "about ";
    setText(output, number === undefined ? "not set" : prefix + numberText(number));
    const share = clamp(((number ?? low) - low) / (high - low), 0, 1);
    input.valueAsNumber = SLIDER_STEPS * share ** (1 / power);
  };
  return { parts: [output, input], show };
}

function choiceOf(choices: string[], change: (value: string) => void): Control {
  const select = make("select", {}, ...choices.map((choice) => new Option(choice, choice)));
  select.onchange = () => change(select.value);
  return { parts: [select], show: (value) => (select.value = String(value)) };
}

function switchOf(change: (value: boolean) => void): Control {
  const box = make("input", { type: "checkbox", onchange: () => change(box.checked) });
  return { parts: [box], show: (value) => (box.checked = value === true) };
}

/** The scenario's own sliders, then its variables, then the main keys of one species. */
export class Sliders {
  private keys: Key[] = [];
  private scene?: Scene;
  private readonly values = new Map<string, unknown>();
  private speciesName = "";
  private builtFor = "";
  private readonly controls = new Map<string, Control>();
  private readonly echoes = new Map<string, number>();

  constructor(private readonly set: (key: string, value: unknown) => void) {}

  update(keys: Key[], scene: Scene): void {
    this.keys = keys;
    this.scene = scene;
    this.values.clear();
    const { species: all, view, description } = scene.scenario;
    flatten(scene.scenario, "", this.values);
    for (const species of all) flatten(species, `species.${species.name}.`, this.values);

    const chosen = all.find((species) => species.name === this.speciesName) ?? all[0];
    const own = this.ownSettings(scene);
    const main = this.mainSettings(scene, chosen).filter(
      ({ setAs }) => !own.some((setting) => setting.setAs === setAs),
    );
    const names = all.map((species) => species.name);
    const layout = JSON.stringify([own, main, names, view?.ranges, description]);
    if (layout !== this.builtFor) {
      this.builtFor = layout;
      this.controls.clear();
      byId("own-sliders").replaceChildren(...own.map((setting) => this.rowOf(setting)));
      byId("main-sliders").replaceChildren(
        ...(names.length > 1 ? [this.speciesRow(names, chosen.name)] : []),
        ...main.map((setting) => this.rowOf(setting)),
      );
    }
    this.showValues();
  }

  /** Also puts back a control whose change was refused. */
  showValues(): void {
    for (const [name, control] of this.controls) {
      if (performance.now() >= (this.echoes.get(name) ?? 0)) control.show(this.values.get(name));
    }
  }

  private ownSettings({ scenario }: Scene): Setting[] {
    const variables = Object.keys(scenario.variables ?? {}).map((name) => `variables.${name}`);
    return [...new Set([...(scenario.view?.sliders ?? []), ...variables])].flatMap((name) => {
      const owner = scenario.species.find((species) => name.startsWith(`species.${species.name}.`));
      const bare = owner ? name.slice(`species.${owner.name}.`.length) : name;
      const variable = { name, type: "number", meaning: "A variable of the scenario." };
      const key = this.keys.find((one) => one.name === bare) ?? variable;
      const label = (owner ? `${owner.name}: ` : "") + labelOf(bare);
      return this.values.has(name) ? [{ key, label, shownAs: name, setAs: name }] : [];
    });
  }

  private mainSettings(scene: Scene, species: Species): Setting[] {
    const applies = (key: Key) => !key.laws?.length || key.laws.includes(species.law);
    return this.keys
      .filter((key) => key.main && key.slider && applies(key))
      .map((key) => {
        const shownAs = key.per_species ? `species.${species.name}.${key.name}` : key.name;
        const setAs = scene.lists_species ? shownAs : key.name;
        return { key, label: labelOf(key.name), shownAs, setAs };
      });
  }

  private speciesRow(names: string[], chosen: string): HTMLElement {
    const control = choiceOf(names, (name) => {
      this.speciesName = name;
      if (this.scene) this.update(this.keys, this.scene);
    });
    control.show(chosen);
    return make("label", {}, "species", ...control.parts);
  }

  private rowOf({ key, label, shownAs, setAs }: Setting): HTMLElement {
    const change = (value: unknown) => {
      this.echoes.set(shownAs, performance.now() + ECHO_MS);
      this.set(setAs, value);
    };
    const ranges = this.scene?.scenario.view?.ranges;
    const range =
      ranges?.[setAs] ?? ranges?.[key.name] ?? rangeOf(key, numberIn(this.values.get(shownAs)));
    const control = key.choices
      ? choiceOf(key.choices, change)
      : key.type === "boolean"
        ? switchOf(change)
        : sliderOf(key, range, change);
    this.controls.set(shownAs, control);
    const row = make("label", { title: key.meaning }, make("span", {}, label), ...control.parts);
    row.dataset.key = setAs;
    row.htmlFor = control.parts[control.parts.length - 1].id = `setting-${this.controls.size}`;
    return row;
  }
}
