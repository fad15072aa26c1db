import { byId } from "./dom";
import { readFrame } from "./frame";
import { GestureListener, Gestures } from "./gestures";
import { Link, Listener } from "./link";
import { News } from "./messages";
import { Panel, showBanner, showNotice } from "./panel";
import { Remote } from "./remote";
import { Stage } from "./stage";
import { Pixel } from "./vector";

/** How far a held finger attracts, as a share of the stage's shorter side. */
const ATTRACTOR_REACH = 0.45;

/** Joins the link, the stage, the panel and the user's gestures. */
class Viewer implements Listener, GestureListener {
  private readonly stage = new Stage();
  private readonly camera = this.stage.camera;
  private readonly link = new Link(this);
  private readonly remote = new Remote(this.link, showNotice);
  private readonly panel = new Panel(this.remote);

  constructor() {
    new Gestures(byId("stage"), this);
    byId("fit").onclick = () => this.stage.fit();
    byId("predator").onclick = () => this.remote.releasePredator(this.camera.target);
  }

  animate(): void {
    requestAnimationFrame(() => this.animate());
    this.stage.draw(performance.now());
    this.link.askForFrames(this.stage.topic());
  }

  news(news: News): void {
    switch (news.kind) {
      case "hello":
        return this.panel.greet(news);
      case "status":
        this.remote.tickRate = news.tick_rate ?? 0;
        return this.panel.showStatus(news, this.stage.frame);
      case "description":
        return this.panel.setDescription(news);
      case "ground":
        return this.stage.setGround(news);
      case "scene":
        this.remote.scenario = news.scenario;
        this.stage.setScenario(news.scenario);
        return this.panel.setScene(news);
      case "metrics":
        return this.panel.addMetrics(news);
    }
  }

  frame(bytes: ArrayBuffer): void {
    const frame = readFrame(bytes);
    this.stage.setFrame(frame);
    this.panel.showPause(frame.paused);
  }

  lost(isStale: boolean): void {
    this.panel.allowEdits(false);
    showBanner(
      isStale ? "This link is out of date. Ask for a new one." : "No connection. Trying again…",
    );
  }

  tap(at: Pixel): void {
    this.remote.feed(this.camera.placeAt(at));
  }

  hold(at: Pixel): void {
    const { camera } = this;
    this.remote.attract(
      camera.placeAt(at),
      (ATTRACTOR_REACH * Math.min(...camera.size)) / camera.zoom,
    );
  }

  letGo(): void {
    this.remote.stopAttracting();
  }

  drag(from: Pixel, to: Pixel): void {
    this.stage.framing.letGo();
    if (this.camera.hasDepth) this.camera.orbit(from, to);
    else this.camera.drag(from, to);
  }

  panAndZoom(from: Pixel, to: Pixel, factor: number): void {
    this.stage.framing.letGo();
    this.camera.drag(from, to, factor);
  }
}

try {
  new Viewer().animate();
} catch (error) {
  showBanner((error as Error).message);
}
