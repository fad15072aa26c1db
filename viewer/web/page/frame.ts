// Reads a frame of protocol/view/view.fbs, which flockweb has verified. The columns are not copied.
import { Box } from "./box";
import { byAxis, Vector } from "./vector";

export const POSITION_STEPS = 65536;

export interface Group {
  species: number;
  topSpeed: number;
  /** A column for each axis. That of z is empty in 2-D, and so is any other that is absent. */
  position: Uint16Array[];
  velocity: Int8Array[];
  energy: Uint8Array;
  bodyRadius: Uint8Array;
  states: Uint8Array[];
}

export interface Field {
  squareSize: number;
  columns: number;
  values: Uint8Array;
}

export type Frame = ReturnType<typeof readFrame>;

/** A FlatBuffers table. Its fields are numbered from 0, in the order of the schema. */
class Table {
  constructor(
    private readonly data: DataView,
    private readonly start: number,
  ) {}

  /** A number, which is 0 if it was left out. */
  scalar(field: number, type: "Uint8" | "Uint32" | "BigUint64" | "Float32" | "Float64"): number {
    const at = this.placeOf(field);
    return at === 0 ? 0 : Number(this.data[`get${type}`](at, true));
  }

  point(field: number): Vector {
    return pointAt(this.data, this.placeOf(field));
  }

  table(field: number): Table | undefined {
    const at = this.placeOf(field);
    return at === 0 ? undefined : new Table(this.data, this.follow(at));
  }

  column<T>(field: number, type: new (from: ArrayBuffer, start: number, length: number) => T): T {
    return new type(this.data.buffer as ArrayBuffer, ...this.vector(field));
  }

  structs<T>(field: number, bytes: number, read: (at: number) => T): T[] {
    const [start, length] = this.vector(field);
    return Array.from({ length }, (_, i) => read(start + i * bytes));
  }

  tables(field: number): Table[] {
    return this.structs(field, 4, (at) => new Table(this.data, this.follow(at)));
  }

  private placeOf(field: number): number {
    const layout = this.start - this.data.getInt32(this.start, true);
    const entry = 4 + 2 * field;
    if (entry >= this.data.getUint16(layout, true)) return 0;
    const offset = this.data.getUint16(layout + entry, true);
    return offset === 0 ? 0 : this.start + offset;
  }

  private follow(at: number): number {
    return at + this.data.getUint32(at, true);
  }

  private vector(field: number): [start: number, length: number] {
    const at = this.placeOf(field);
    return at === 0 ? [0, 0] : [this.follow(at) + 4, this.data.getUint32(this.follow(at), true)];
  }
}

function pointAt(data: DataView, at: number): Vector {
  return byAxis((axis) => data.getFloat64(at + 8 * axis, true));
}

function readGroup(table: Table, states: number): Group {
  const position = [3, 4, 5].map((field) => table.column(field, Uint16Array));
  const size = position[0].length;
  const state = table.column(12, Uint8Array);
  return {
    species: table.scalar(0, "Uint32"),
    topSpeed: table.scalar(2, "Float32"),
    position,
    velocity: [6, 7, 8].map((field) => table.column(field, Int8Array)),
    energy: table.column(10, Uint8Array),
    bodyRadius: table.column(11, Uint8Array),
    states: Array.from({ length: states }, (_, i) => state.subarray(i * size, (i + 1) * size)),
  };
}

function readField(table: Table): Field {
  return {
    squareSize: table.scalar(0, "Float64"),
    columns: table.scalar(1, "Uint32"),
    values: table.column(2, Uint8Array),
  };
}

export function readFrame(bytes: ArrayBuffer) {
  const data = new DataView(bytes);
  const root = new Table(data, data.getUint32(0, true));
  const states = root.tables(14).map((state) => ({
    name: new TextDecoder().decode(state.column(0, Uint8Array)),
    hasOwnRange: state.scalar(3, "Uint8") !== 0,
  }));
  const field = root.table(17);
  const region: Box = { min: root.point(9), max: root.point(10) };
  return {
    bytes,
    tick: root.scalar(1, "BigUint64"),
    count: root.scalar(2, "BigUint64"),
    paused: root.scalar(5, "Uint8") !== 0,
    wraps: root.scalar(6, "Uint8") !== 0,
    dt: root.scalar(7, "Float64"),
    world: root.point(8),
    region,
    groups: root.tables(11).map((group) => readGroup(group, states.length)),
    attractors: root.structs(12, 40, (at) => ({
      position: pointAt(data, at),
      repels: data.getFloat64(at + 24, true) < 0,
    })),
    food: root.structs(13, 32, (at) => pointAt(data, at)),
    states,
    ownGoals: root.structs(16, 64, (at) => ({
      agent: pointAt(data, at),
      goal: pointAt(data, at + 24),
      radius: data.getFloat64(at + 48, true),
      species: data.getUint32(at + 56, true),
    })),
    field: field && readField(field),
  };
}

export function positionOf(frame: Frame, group: Group, row: number): Vector {
  const { min, max } = frame.region;
  return byAxis(
    (i) => min[i] + ((group.position[i][row] ?? 0) * (max[i] - min[i])) / POSITION_STEPS,
  );
}
