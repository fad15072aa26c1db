import { add, byAxis, scale, Vector } from "./vector";

export interface Box {
  min: Vector;
  max: Vector;
}

export const middleOf = (box: Box) => scale(add(box.min, box.max), 0.5);

export function boxAround(places: Vector[], margin = 0): Box {
  const end = (pick: typeof Math.min, shift: number) =>
    byAxis((i) => places.reduce((best, place) => pick(best, place[i]), places[0][i]) + shift);
  return { min: end(Math.min, -margin), max: end(Math.max, margin) };
}

/** Bit i of a corner's index says whether it is at the high end of axis i. */
export function cornersOf(box: Box): Vector[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((n) => byAxis((i) => ((n >> i) & 1 ? box.max : box.min)[i]));
}
