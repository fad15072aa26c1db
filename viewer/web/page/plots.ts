import { fitCanvas, labelOf, make, numberText, setText } from "./dom";
import { Description, Metrics, Scenario } from "./messages";
import { COLORS } from "./palette";

const USUAL_PLOTS = ["polarization", "mean_speed"];
const MOST_SAMPLES = 240;

/** For the axes of a point, such as the centroid. */
const LINE_COLORS = [COLORS.blue, COLORS.amber, COLORS.green];

/** One metric over time. Its scale always includes 0. */
class Plot {
  readonly figure: HTMLElement;
  private readonly output = make("output");
  private readonly canvas = make("canvas");
  private samples: number[][] = [];

  constructor(name: string, title = "") {
    this.figure = make(
      "figure",
      { title },
      make("span", {}, labelOf(name)),
      this.output,
      this.canvas,
    );
  }

  clear(): void {
    this.samples = [];
  }

  add(value: number | number[] | null | undefined): void {
    const sample = [value ?? []].flat();
    this.samples = [...this.samples.slice(1 - MOST_SAMPLES), sample];
    this.draw();
    setText(this.output, sample.map(numberText).join(", ") || "none yet");
  }

  private draw(): void {
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    fitCanvas(this.canvas);
    const { width, height } = this.canvas;
    const all = this.samples.flat();
    const low = Math.min(0, ...all);
    const span = Math.max(0, ...all) - low || 1;
    const step = width / Math.max(this.samples.length - 1, MOST_SAMPLES / 8);
    pen.clearRect(0, 0, width, height);
    pen.lineWidth = height / 36;
    LINE_COLORS.forEach((color, axis) => {
      pen.beginPath();
      this.samples.forEach((sample, i) => {
        const share = (sample[axis] - low) / span;
        if (axis < sample.length) pen.lineTo(i * step, height * (0.94 - 0.88 * share));
      });
      pen.strokeStyle = color;
      pen.stroke();
    });
  }
}

export class Plots {
  private plots = new Map<string, Plot>();
  private builtFor = "";
  private latest?: Metrics;

  constructor(private readonly panel: HTMLElement) {}

  update(described: Description["metrics"], scenario: Scenario): void {
    const names = scenario.view?.plots?.length ? scenario.view.plots : USUAL_PLOTS;
    const layout = JSON.stringify([names, scenario.description]);
    if (layout === this.builtFor) return;
    this.builtFor = layout;
    const meaningOf = (name: string) => described.find((metric) => metric.name === name)?.meaning;
    this.plots = new Map(names.map((name) => [name, new Plot(name, meaningOf(name))]));
    this.panel.replaceChildren(...[...this.plots.values()].map((plot) => plot.figure));
    if (this.latest) this.add(this.latest); // a paused run sends no more
  }

  add(sample: Metrics): void {
    for (const [name, plot] of this.plots) {
      if (sample.tick < (this.latest?.tick ?? 0)) plot.clear();
      plot.add(sample.metrics[name]);
    }
    this.latest = sample;
  }
}
