import { Link } from "./link";
import { Reply, Scenario } from "./messages";
import { clamp, Vector } from "./vector";

// An attractor goes by itself, in case the page is closed while it is held.
const ATTRACTOR_SECONDS = 2;
const RENEWAL_MS = 250;

/** The commands that the page sends. For a link that may only watch, it sends none. */
export class Remote {
  isAllowed = false;
  scenario?: Scenario;
  tickRate = 0;

  private readonly attractorName = `pointer-${Math.random().toString(16).slice(2, 10)}`;
  private held?: { position: string; renewedAt: number };

  constructor(
    private readonly link: Link,
    private readonly warn: (message: string) => void,
  ) {}

  send(command: object, slot?: string): void {
    const report = ({ error, warnings }: Reply) => {
      const message = error?.message ?? warnings?.[0];
      if (message) this.warn(message);
    };
    if (this.isAllowed) this.link.send(command, report, slot);
  }

  set(key: string, value: unknown): void {
    const undo = `${this.attractorName} ${key}`; // so a drag is one step
    this.send({ cmd: "set", values: { [key]: value }, undo }, `set ${key}`);
  }

  feed(place: Vector): void {
    this.send({ cmd: "add_food", food: { position: this.pointAt(place) } });
  }

  releasePredator(place: Vector): void {
    this.send({ cmd: "release_predator", position: this.pointAt(place) });
  }

  attract(place: Vector, radius: number): void {
    if (!this.isAllowed) return;
    const { held, attractorName: name } = this;
    const position = this.pointAt(place);
    const now = performance.now();
    if (held?.position === position.join() && now < held.renewedAt + RENEWAL_MS) return;
    this.held = { position: position.join(), renewedAt: now };
    if (held) {
      // It is gone if it ran out or the run began again, and the next call adds it anew.
      const check = (reply: Reply) => {
        if (!reply.ok) this.held = undefined;
      };
      this.link.send({ cmd: "move_attractor", name, position, undo: false }, check, name);
    } else {
      const lifetime = Math.ceil(ATTRACTOR_SECONDS * Math.max(this.tickRate, 60));
      const attractor = { name, position, radius, lifetime };
      this.send({ cmd: "add_attractor", attractor, undo: false });
    }
  }

  stopAttracting(): void {
    const command = { cmd: "remove_attractor", name: this.attractorName, undo: false };
    if (this.held) this.link.send(command, () => {});
    this.held = undefined;
  }

  /** In the scenario's own coordinates, and inside the world. */
  private pointAt(place: Vector): number[] {
    const { world = [], origin = [] } = this.scenario ?? {};
    return world.map((side, i) => origin[i] + clamp(Number(place[i].toPrecision(6)), 0, side));
  }
}
