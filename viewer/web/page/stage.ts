import { Camera } from "./camera";
import { byId, fitCanvas } from "./dom";
import { FlockPainter } from "./flock_painter";
import { Frame } from "./frame";
import { Framing } from "./framing";
import { WHOLE_WORLD } from "./link";
import { Ground, Scenario } from "./messages";
import { Playhead } from "./playhead";
import { SceneryPainter } from "./scenery_painter";

// A region costs the daemon a frame of its own. So the page asks for one only where the whole
// world's frame is large, or its positions are too coarse.
const MOST_AGENTS_FOR_WHOLE = 20_000;
const MOST_PIXELS_FOR_WHOLE = 30_000;

/** The picture of the world. It is drawn again only when something in it has changed. */
export class Stage {
  readonly camera = new Camera();
  readonly framing = new Framing(this.camera);
  frame?: Frame;

  private readonly canvases = ["scenery", "flock"].map((id) => byId<HTMLCanvasElement>(id));
  private readonly playhead = new Playhead();
  private readonly scenery: SceneryPainter;
  private flock: FlockPainter;
  private scenario?: Scenario;
  private framedFor = "";
  private sceneryShows: unknown[] = [];
  private flockShows: unknown[] = [];

  constructor() {
    const [below, above] = this.canvases;
    const pen = below.getContext("2d");
    const gl = above.getContext("webgl2", { antialias: false, depth: false });
    if (!pen || !gl) throw new Error("This page needs WebGL 2, which is missing or turned off.");
    this.scenery = new SceneryPainter(pen, this.camera);
    this.flock = new FlockPainter(gl);
    // A phone takes the context away from a page in the background.
    above.addEventListener("webglcontextlost", (event) => event.preventDefault());
    above.addEventListener("webglcontextrestored", () => {
      this.flock = new FlockPainter(gl);
      this.flockShows = [];
    });
    new ResizeObserver(() => this.resize()).observe(above);
    this.resize();
  }

  setFrame(frame: Frame): void {
    this.frame = frame;
    this.playhead.arrive(frame.tick, frame.paused, performance.now());
  }

  setScenario(scenario: Scenario): void {
    this.scenario = scenario;
  }

  setGround(ground: Ground): void {
    this.scenery.setGround(ground);
    this.camera.yIsUp = ground.walls !== null;
    this.sceneryShows = [];
  }

  fit(): void {
    this.framedFor = "";
  }

  draw(now: number): void {
    const { frame, scenario, camera } = this;
    if (!frame || !scenario) return;
    const subject = JSON.stringify([frame.world, camera.yIsUp, scenario.description]);
    if (subject !== this.framedFor) {
      this.framedFor = subject;
      camera.world = frame.world;
      this.framing.restart(scenario, frame);
    }
    this.framing.update(frame, now);

    const pose = [...camera.target, ...camera.down, camera.zoom, camera.yaw, camera.size, scenario];
    const differs = (a: unknown[], b: unknown[]) => a.some((part, i) => part !== b[i]);
    const scenery = [...pose, frame.wraps, (frame.field || frame.ownGoals.length > 0) && frame];
    if (differs(scenery, this.sceneryShows)) this.scenery.draw(scenario, frame);
    const ticksAhead = this.playhead.ticksAhead(now);
    const flock = [...pose, frame, ticksAhead];
    if (differs(flock, this.flockShows)) this.flock.draw(frame, scenario, camera, ticksAhead);
    [this.sceneryShows, this.flockShows] = [scenery, flock];
  }

  /** The part of the world to ask for. To follow the flock takes all of it. */
  topic(): string {
    const { frame, camera } = this;
    if (!frame || this.framing.followsFlock) return WHOLE_WORLD;
    const pixels = Math.max(...camera.world) * camera.zoom;
    if (frame.count <= MOST_AGENTS_FOR_WHOLE && pixels <= MOST_PIXELS_FOR_WHOLE) return WHOLE_WORLD;
    const { min, max } = camera.visibleBox();
    return `view ${[...min, ...max].join(" ")};`;
  }

  private resize(): void {
    this.canvases.forEach(fitCanvas);
    const { clientWidth, clientHeight } = this.canvases[0];
    this.camera.size = [Math.max(1, clientWidth), Math.max(1, clientHeight)];
  }
}
