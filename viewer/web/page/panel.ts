import { byId, labelOf, make, setText } from "./dom";
import { Frame } from "./frame";
import { coloringOf } from "./looks";
import { Description, Hello, Metrics, Scenario, Scene, Status } from "./messages";
import { Plots } from "./plots";
import { Remote } from "./remote";
import { Sliders } from "./sliders";

const NOTICE_MS = 6000;
let noticeTimer = 0;

/** For a state that lasts. An empty text takes it away. */
export function showBanner(text: string): void {
  setText(byId("banner"), text);
}

export function showNotice(text: string): void {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), NOTICE_MS);
}

function hintFor(controls: boolean, hasDepth: boolean): string {
  const usesTouch = matchMedia("(pointer: coarse)").matches;
  const edits = `${usesTouch ? "Tap" : "Click"} to feed, and hold to attract.`;
  const pan = usesTouch ? "drag with two fingers" : "Shift and drag";
  const drag = hasDepth ? `Drag to turn, ${pan} to move` : "Drag to move";
  const zoom = usesTouch ? "pinch" : "scroll";
  return `${controls ? edits : "This link only watches."} ${drag}, and ${zoom} to zoom.`;
}

/** All that surrounds the stage: the buttons, the texts, the sliders and the plots. */
export class Panel {
  private readonly sliders: Sliders;
  private readonly plots = new Plots(byId("plots"));
  private readonly scenarios = byId<HTMLSelectElement>("scenarios");
  private description?: Description;
  private scene?: Scene;
  private controls = false;
  private paused = false;
  private legendShows = "";

  constructor(private readonly remote: Remote) {
    this.sliders = new Sliders((key, value) => remote.set(key, value));
    this.scenarios.onchange = () =>
      remote.send({ cmd: "load_scenario", name: this.scenarios.value }, "scenario");
    byId("pause").onclick = () => remote.send({ cmd: this.paused ? "resume" : "pause" }, "pause");
    byId("restart").onclick = () => remote.send({ cmd: "reset" }, "reset");
    this.allowEdits(false);
  }

  greet({ controls, watch_path }: Hello): void {
    this.controls = controls;
    byId("share").hidden = !controls;
    byId<HTMLAnchorElement>("watch-link").href = watch_path;
  }

  allowEdits(isAllowed: boolean): void {
    this.remote.isAllowed = isAllowed;
    for (const control of document.querySelectorAll(".edits")) {
      control.toggleAttribute("disabled", !isAllowed);
    }
  }

  showStatus(status: Status, frame?: Frame): void {
    const controls = this.controls && !status.watch_only;
    this.allowEdits(controls && status.live);
    showBanner(status.live ? (status.pause_reason ?? "") : "The daemon is away. Waiting for it…");
    this.sliders.showValues();
    if (!frame || !this.scene) return;
    setText(byId("hint"), hintFor(controls, frame.world[2] > 0));
    this.showLegend(this.scene.scenario, coloringOf(this.scene.scenario, frame));
    const pace = frame.paused ? "paused" : `${Math.round(status.tick_rate ?? 0)} ticks a second`;
    const agents = `${frame.count.toLocaleString("en")} agent${frame.count === 1 ? "" : "s"}`;
    setText(byId("status"), status.live ? `${agents} · tick ${frame.tick} · ${pace}` : "");
  }

  showPause(paused: boolean): void {
    this.paused = paused;
    setText(byId("pause"), paused ? "Resume" : "Pause");
  }

  setDescription(description: Description): void {
    this.description = description;
    const own = make("option", { value: "", disabled: true, hidden: true }, "Scenarios");
    const shipped = description.scenarios.map((one) => make("option", {}, one.name));
    this.scenarios.replaceChildren(own, ...shipped);
    this.showScene();
  }

  setScene(scene: Scene): void {
    this.scene = scene;
    this.showScene();
  }

  addMetrics(metrics: Metrics): void {
    this.plots.add(metrics);
  }

  private showScene(): void {
    const { description, scene } = this;
    if (!description || !scene) return;
    const { scenario } = scene;
    const shipped = description.scenarios.find((one) => one.description === scenario.description);
    this.scenarios.value = shipped?.name ?? "";
    document.title = shipped ? `${shipped.name} · flockweb` : "flockweb";
    setText(byId("description"), scenario.description);
    setText(byId("note"), scenario.view?.note ?? "");
    this.sliders.update(description.keys, scene);
    this.plots.update(description.metrics, scenario);
  }

  private showLegend({ species }: Scenario, coloring: string): void {
    const shown = species.filter((one) => coloring === "species" || one.chases.length > 0);
    const legend = JSON.stringify([coloring, shown.map(({ name, color }) => [name, color])]);
    if (legend === this.legendShows) return;
    this.legendShows = legend;
    const entries = shown.map(({ name, color }) => {
      const dot = make("span", {}, "● ");
      dot.style.color = color;
      return make("span", {}, dot, name);
    });
    const meaning = coloring === "species" ? [] : [`Colour shows ${labelOf(coloring)}.`];
    byId("legend").replaceChildren(...meaning, ...entries);
  }
}
