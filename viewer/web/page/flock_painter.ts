import { Box } from "./box";
import { Camera } from "./camera";
import { Frame, Group, POSITION_STEPS } from "./frame";
import { Look, lookOf, markerLook } from "./looks";
import { Scenario } from "./messages";
import { channelsOf, COLORS } from "./palette";
import { FRAGMENT_SHADER, SHAPES, SOURCES, VERTEX_SHADER } from "./shaders";
import { clamp, scale, subtract, Vector, ZERO } from "./vector";

type Column = Uint16Array | Int8Array | Uint8Array;
type Columns = Pick<Group, "position"> & Partial<Group>;

const MOST_POINT_PIXELS = 256;

/** Places in the world as columns like the agents', so that one shader draws both. */
function packPlaces(places: Vector[], world: Vector): Uint16Array[] {
  const all = new Uint16Array(3 * places.length);
  return [0, 1, 2].map((axis) => {
    const column = all.subarray(axis * places.length, (axis + 1) * places.length);
    places.forEach((place, row) => {
      column[row] = clamp((place[axis] / world[axis]) * POSITION_STEPS, 0, POSITION_STEPS - 1);
    });
    return column;
  });
}

/** Draws the agents, the food and the attractors with WebGL 2. Make a new one for a new context. */
export class FlockPainter {
  private readonly program: WebGLProgram;
  private readonly uniforms = new Map<string, WebGLUniformLocation | null>();
  private readonly agents: WebGLBuffer;
  private readonly markers: WebGLBuffer;
  private readonly largestPoint: number;
  private loaded?: Frame;
  private pixelRatio = 1;

  constructor(private readonly gl: WebGL2RenderingContext) {
    this.program = gl.createProgram();
    this.compile(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.compile(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`WebGL cannot draw the flock: ${gl.getProgramInfoLog(this.program)}`);
    }
    gl.useProgram(this.program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.agents = gl.createBuffer();
    this.markers = gl.createBuffer();
    const [, largest] = gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE) as Float32Array;
    this.largestPoint = Math.min(largest, MOST_POINT_PIXELS);
  }

  draw(frame: Frame, scenario: Scenario, camera: Camera, ticksAhead: number): void {
    const { gl } = this;
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.aim(camera, frame.wraps);
    this.drawMarkers(frame.food, markerLook("disc", COLORS.yellow, 3), camera);

    gl.bindBuffer(gl.ARRAY_BUFFER, this.agents);
    if (this.loaded !== frame) gl.bufferData(gl.ARRAY_BUFFER, frame.bytes, gl.STREAM_DRAW);
    this.loaded = frame;
    this.setRegion(frame.region, camera);
    for (const group of frame.groups) {
      this.set({ glide: ticksAhead * frame.dt * group.topSpeed });
      this.drawPoints(group, lookOf(scenario, frame, group));
    }

    for (const repels of [false, true]) {
      const places = frame.attractors.filter((a) => a.repels === repels).map((a) => a.position);
      this.drawMarkers(places, markerLook("ring", repels ? COLORS.red : COLORS.blue, 26), camera);
    }
  }

  private compile(type: GLenum, source: string): void {
    const shader = this.gl.createShader(type);
    if (!shader) return; // the context is lost, which linking reports
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  private set(values: Record<string, number | readonly number[]>): void {
    for (const [name, value] of Object.entries(values)) {
      const place = this.uniforms.get(name) ?? this.gl.getUniformLocation(this.program, name);
      this.uniforms.set(name, place);
      if (typeof value === "number") this.gl.uniform1f(place, value);
      else if (value.length === 2) this.gl.uniform2fv(place, value);
      else this.gl.uniform3fv(place, value);
    }
  }

  private aim(camera: Camera, wraps: boolean): void {
    const { width, height } = this.gl.canvas;
    this.pixelRatio = width / camera.size[0];
    this.set({
      halfStage: [width / 2, height / 2],
      zoom: camera.zoom * this.pixelRatio,
      mostPixels: (this.largestPoint - 1) / 2,
      right: camera.right,
      down: camera.down,
      recession: scale(camera.forward, 1 / camera.distance),
      low: scale(camera.target, -1),
      period: wraps ? camera.world : ZERO,
    });
  }

  private setRegion({ min, max }: Box, camera: Camera): void {
    this.set({
      first: subtract(min, camera.target),
      stride: scale(subtract(max, min), 1 / POSITION_STEPS),
    });
  }

  private drawMarkers(places: Vector[], look: Look, camera: Camera): void {
    if (places.length === 0) return;
    const position = packPlaces(places, camera.world);
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.markers);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, position[0].buffer, this.gl.STREAM_DRAW);
    this.setRegion(camera.wholeWorld, camera);
    this.drawPoints({ position }, look);
  }

  /** The columns lie in the bound buffer, where they lay in memory. */
  private drawPoints({ position, velocity, bodyRadius }: Columns, look: Look): void {
    const { gl } = this;
    for (const axis of [0, 1, 2]) {
      this.feed(axis, position[axis], gl.UNSIGNED_SHORT, 0);
      this.feed(3 + axis, velocity?.[axis], gl.BYTE, 0);
      this.feed(7 + axis, look.values[axis], gl.UNSIGNED_BYTE, 1);
    }
    this.feed(6, bodyRadius, gl.UNSIGNED_BYTE, 1);
    this.set({
      shape: SHAPES.indexOf(look.shape),
      halfLength: look.halfLength,
      leastPixels: look.leastPixels * this.pixelRatio,
      opacity: look.opacity,
      source: SOURCES.indexOf(look.source),
      stops: look.ramp.length,
      ramp: look.ramp.flatMap(channelsOf).map((channel) => channel / 255),
    });
    gl.drawArrays(gl.POINTS, 0, position[0].length);
  }

  /** Positions reach the shader in steps, and bytes as shares of their largest value. */
  private feed(input: number, column: Column | undefined, type: GLenum, ifAbsent: number): void {
    const { gl } = this;
    if (column?.length) {
      gl.enableVertexAttribArray(input);
      gl.vertexAttribPointer(input, 1, type, type !== gl.UNSIGNED_SHORT, 0, column.byteOffset);
    } else {
      gl.disableVertexAttribArray(input);
      gl.vertexAttrib1f(input, ifAbsent);
    }
  }
}
