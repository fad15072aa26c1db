import { Box, boxAround, cornersOf, middleOf } from "./box";
import { Camera } from "./camera";
import { Field, Frame } from "./frame";
import { Ground, Point, Scenario, Thing } from "./messages";
import { channelsOf, COLORS } from "./palette";
import { scale, subtract, toVector, Vector, ZERO } from "./vector";

const MOST_LABELS = 40;
const GRID_LINES = 10;
const OPEN_CELLS = ".GS";

/** A picture in one colour, with a pixel for each cell. */
function pictureOf(width: number, height: number, color: string, opacity: (i: number) => number) {
  const image = new ImageData(width, height);
  const channels = channelsOf(color);
  for (let i = 0; i < width * height; ++i) {
    image.data.set(channels, 4 * i);
    image.data[4 * i + 3] = opacity(i);
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** Draws what lies below the agents, on a canvas of its own that is kept while nothing changes. */
export class SceneryPainter {
  private origin = ZERO;
  private ground?: Ground;
  private map?: HTMLCanvasElement;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly camera: Camera,
  ) {}

  setGround(ground: Ground): void {
    this.ground = ground;
    const rows = ground.map?.rows ?? [];
    const width = rows[0]?.length ?? 0;
    const opacity = (i: number) =>
      OPEN_CELLS.includes(rows[Math.floor(i / width)][i % width] ?? ".") ? 0 : 255;
    this.map = width > 0 ? pictureOf(width, rows.length, COLORS.wall, opacity) : undefined;
  }

  draw(scenario: Scenario, frame: Frame): void {
    const { pen, camera } = this;
    const ratio = pen.canvas.width / camera.size[0];
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, ...camera.size);
    pen.font = "12px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.imageSmoothingEnabled = false;
    this.origin = toVector(scenario.origin);

    this.drawWorld(frame.wraps);
    if (scenario.arena) this.drawThings([scenario.arena], COLORS.blue + "12", COLORS.solidEdge);
    if (frame.field) this.drawField(frame.field);
    const zones = this.zonesOf(scenario);
    for (const [things, color] of zones) this.drawThings(things, color + "22", color + "cc");
    const { geofence } = scenario.safety;
    if (geofence) this.drawThings([geofence], "transparent", COLORS.amber + "cc");
    if (this.map) this.drawPicture(this.map, this.ground?.map?.cell_size ?? 1);
    for (const wall of this.ground?.walls ?? []) {
      this.paint(COLORS.wall, COLORS.wall, () => this.trace(wall.map(toVector), true));
    }
    this.drawObstacles(scenario.obstacles, frame.wraps);
    this.drawRoutes(scenario, frame);
    for (const [things, color] of zones) this.drawNames(things, color);
  }

  private zonesOf(scenario: Scenario): [Thing[], string][] {
    return [
      [scenario.zones, COLORS.yellow],
      [scenario.safety.no_fly, COLORS.red],
      [scenario.sources, COLORS.mauve],
      [scenario.goals, COLORS.green],
      [scenario.gauges ?? [], COLORS.blue],
    ];
  }

  private readonly placeOf = (point: Point): Vector => subtract(toVector(point), this.origin);

  private drawWorld(wraps: boolean): void {
    const { world, wholeWorld, hasDepth } = this.camera;
    const edge = wraps || hasDepth ? COLORS.line : COLORS.solidEdge;
    this.paint(COLORS.ground, edge, () => this.traceBox(wholeWorld));
    if (!hasDepth) return;
    this.paint("transparent", COLORS.line + "80", () => {
      for (let line = 1; line < GRID_LINES; ++line) {
        const [x, y] = scale(world, line / GRID_LINES);
        this.trace([toVector([x, 0]), toVector([x, world[1]])]);
        this.trace([toVector([0, y]), toVector([world[0], y])]);
      }
    });
  }

  private drawThings(things: Thing[], fill: string, edge: string): void {
    for (const { center, radius, min, max, points, line } of things) {
      this.paint(fill, edge, () => {
        if (center) this.traceBall(this.placeOf(center), radius ?? 0);
        if (min && max) this.traceBox({ min: this.placeOf(min), max: this.placeOf(max) });
        this.trace((points ?? line ?? []).map(this.placeOf), !line);
      });
    }
  }

  /** In 2-D, what sticks out of one edge of a wrapping world comes in at the other. */
  private drawObstacles(obstacles: Thing[], wraps: boolean): void {
    const { pen, camera } = this;
    if (camera.hasDepth) return this.drawThings(obstacles, COLORS.solid, COLORS.solidEdge);
    pen.save();
    pen.beginPath();
    this.traceBox(camera.wholeWorld);
    pen.clip();
    for (const obstacle of obstacles) {
      const { min, max } = this.boundsOf(obstacle);
      const [xs, ys] = camera.world.map((side, i) => [
        0,
        ...(wraps && min[i] < 0 ? [side] : []),
        ...(wraps && max[i] > side ? [-side] : []),
      ]);
      for (const [x, y] of xs.flatMap((x) => ys.map((y) => [x, y]))) {
        pen.save();
        pen.translate(x * camera.zoom, y * camera.zoom * camera.down[1]);
        this.drawThings([obstacle], COLORS.solid, COLORS.solidEdge);
        pen.restore();
      }
    }
    pen.restore();
  }

  private drawRoutes(scenario: Scenario, frame: Frame): void {
    for (const { waypoints, color } of scenario.species) {
      const stops = waypoints.map(this.placeOf);
      this.paint("transparent", color + "50", () => this.trace(stops));
      if (stops.length <= MOST_LABELS) stops.forEach((at, i) => this.label(`${i + 1}`, at, color));
    }
    for (const { agent, goal, radius, species } of frame.ownGoals) {
      this.paint("transparent", (scenario.species[species]?.color ?? COLORS.quiet) + "70", () => {
        this.trace([agent, goal]);
        this.traceBall(goal, radius);
      });
    }
  }

  private drawField({ squareSize, columns, values }: Field): void {
    if (values.length === 0) return;
    const picture = pictureOf(columns, values.length / columns, COLORS.green, (i) => values[i] / 3);
    this.drawPicture(picture, squareSize);
  }

  private drawPicture(picture: HTMLCanvasElement, cellSize: number): void {
    const corner = this.camera.project(ZERO);
    if (!corner || this.camera.hasDepth) return;
    const side = cellSize * corner.scale;
    this.pen.save();
    this.pen.transform(side, 0, 0, side * this.camera.down[1], corner.x, corner.y);
    this.pen.drawImage(picture, 0, 0);
    this.pen.restore();
  }

  private drawNames(things: Thing[], color: string): void {
    if (things.length > MOST_LABELS) return;
    for (const thing of things) {
      if (thing.name) this.label(thing.name, middleOf(this.boundsOf(thing)), color);
    }
  }

  private boundsOf({ center, radius, min, max, points, line }: Thing): Box {
    const corners = points ?? line ?? [center, min, max].flatMap((one) => (one ? [one] : []));
    return boxAround(corners.map(this.placeOf), radius);
  }

  private label(text: string, place: Vector, color: string): void {
    const seen = this.camera.project(place);
    this.pen.fillStyle = color;
    if (seen) this.pen.fillText(text, seen.x, seen.y + 4);
  }

  private paint(fill: string, edge: string, trace: () => void): void {
    this.pen.beginPath();
    trace();
    this.pen.fillStyle = fill;
    this.pen.strokeStyle = edge;
    this.pen.fill();
    this.pen.stroke();
  }

  /** It leaves out a line that reaches behind the camera. */
  private trace(places: Vector[], isClosed = false): void {
    const points = places.flatMap((place) => this.camera.project(place) ?? []);
    if (points.length < places.length || points.length === 0) return;
    this.pen.moveTo(points[0].x, points[0].y);
    for (const { x, y } of points) this.pen.lineTo(x, y);
    if (isClosed) this.pen.closePath();
  }

  private traceBall(center: Vector, radius: number): void {
    const seen = this.camera.project(center);
    if (!seen) return;
    this.pen.moveTo(seen.x + radius * seen.scale, seen.y);
    this.pen.arc(seen.x, seen.y, radius * seen.scale, 0, 2 * Math.PI);
  }

  /** Its floor, and in 3-D its other edges. */
  private traceBox(box: Box): void {
    const corners = cornersOf(box);
    const floor = [0, 1, 3, 2];
    this.trace(
      floor.map((n) => corners[n]),
      true,
    );
    if (!this.camera.hasDepth) return;
    floor.forEach((n, i) => {
      this.trace([corners[n], corners[n + 4]]);
      this.trace([corners[n + 4], corners[floor[(i + 1) % 4] + 4]]);
    });
  }
}
