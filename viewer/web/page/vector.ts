export type Vector = readonly [number, number, number];
export type Pixel = readonly [number, number];

export const ZERO: Vector = [0, 0, 0];

export function byAxis(component: (axis: number) => number): Vector {
  return [component(0), component(1), component(2)];
}

export const add = (a: Vector, b: Vector) => byAxis((i) => a[i] + b[i]);
export const subtract = (a: Vector, b: Vector) => byAxis((i) => a[i] - b[i]);
export const scale = (a: Vector, factor: number) => byAxis((i) => a[i] * factor);
export const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export function cross(a: Vector, b: Vector): Vector {
  return byAxis((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** A point of a scenario has no z in 2-D. */
export const toVector = (point: readonly number[]) => byAxis((i) => point[i] ?? 0);
