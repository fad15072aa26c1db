import { Box, middleOf } from "./box";
import { Camera } from "./camera";
import { Frame, positionOf } from "./frame";
import { hasLight } from "./looks";
import { Scenario, ViewHints } from "./messages";
import { add, byAxis, cross, dot, scale, subtract, Vector, ZERO } from "./vector";

const SAMPLE_SIZE = 300;
const STRAGGLERS = 0.02;
const ROOM_AROUND_FLOCK = 1.3;
const EASING_MS = 700;
const DEGREE = Math.PI / 180;

// Yaw and pitch. A light show is made for an audience that stands at low y.
const USUAL_ANGLES = [-29, 21];
const AUDIENCE_ANGLES = [0, 4];

interface Agent {
  position: Vector;
  velocity: Vector;
}

/** Each species by its share, so that a far predator does not pull the camera away. */
function sampleOf(frame: Frame): Agent[] {
  const size = Math.max(0, ...frame.groups.map((group) => group.position[0].length));
  return frame.groups.flatMap((group) => {
    const length = Math.round((group.position[0].length / size) * Math.min(size, SAMPLE_SIZE));
    return Array.from({ length }, (_, i) => {
      const row = Math.floor((i * group.position[0].length) / length);
      const velocity = byAxis((axis) => group.velocity[axis][row] ?? 0);
      return { position: positionOf(frame, group, row), velocity };
    });
  });
}

function boxAroundMost(agents: Agent[], margin: number): Box {
  const skipped = Math.floor(agents.length * STRAGGLERS);
  const sorted = [0, 1, 2].map((i) => Float64Array.from(agents, (one) => one.position[i]).sort());
  return {
    min: byAxis((i) => sorted[i][skipped] - margin),
    max: byAxis((i) => sorted[i][agents.length - 1 - skipped] + margin),
  };
}

/** Keeps in sight what the scenario asks for, until the user moves the camera. */
export class Framing {
  private hints: ViewHints = {};
  private margin = 0;
  private isFollowing = true;
  private isFirst = true;
  private movedAt = 0;

  constructor(private readonly camera: Camera) {}

  restart({ view: hints = {}, species }: Scenario, frame: Frame): void {
    this.hints = hints;
    this.margin = species[0].separation_radius;
    this.isFollowing = this.isFirst = true;
    const [yaw, pitch] = hasLight(frame) ? AUDIENCE_ANGLES : USUAL_ANGLES;
    this.camera.turnTo((hints.yaw ?? yaw) * DEGREE, (hints.pitch ?? pitch) * DEGREE);
  }

  letGo(): void {
    this.isFollowing = false;
  }

  get followsFlock(): boolean {
    return this.isFollowing && (this.hints.camera ?? "world") !== "world";
  }

  update(frame: Frame, now: number): void {
    if (!this.isFollowing) return;
    const { camera } = this;
    const agents = this.followsFlock ? sampleOf(frame) : [];
    const eases = agents.length > 1 && !this.isFirst;
    const share = eases ? 1 - Math.exp((this.movedAt - now) / EASING_MS) : 1;
    const box = agents.length > 1 ? boxAroundMost(agents, this.margin) : camera.wholeWorld;
    if (this.hints.camera === "axis") this.turnToAxis(agents, middleOf(box), share);
    const fit = camera.zoomToFit(box) / ROOM_AROUND_FLOCK;
    const zoom = Math.max(fit, camera.zoomToFit(camera.wholeWorld)) * (this.hints.zoom ?? 1);
    camera.lookAt(
      add(camera.target, scale(subtract(middleOf(box), camera.target), Math.min(1, 3 * share))),
      camera.zoom * (zoom / camera.zoom) ** share,
    );
    this.isFirst = false;
    this.movedAt = now;
  }

  /** The axis is that of the flock's angular momentum, from whichever end is nearer. */
  private turnToAxis(agents: Agent[], middle: Vector, share: number): void {
    const { camera } = this;
    const spin = agents.reduce(
      (sum, one) => add(sum, cross(subtract(one.position, middle), one.velocity)),
      ZERO,
    );
    const length = Math.hypot(...spin) * (dot(spin, camera.forward) < 0 ? -1 : 1);
    if (length === 0) return;
    const [x, y, z] = add(scale(camera.forward, 1 - share), scale(spin, share / length));
    camera.turnTo(Math.atan2(-x, y), Math.atan2(-z, Math.hypot(x, y)));
  }
}
