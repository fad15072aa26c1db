import { Box, cornersOf, middleOf } from "./box";
import { add, byAxis, clamp, cross, dot, Pixel, scale, subtract, Vector, ZERO } from "./vector";

const FOCAL_LENGTH = 1.5; // in heights of the stage
const FILLED_SHARE = 0.96;
const RADIANS_PER_PIXEL = 0.006;
const STEEPEST_PITCH = 1.55;

/** What is nearer than this share of the distance to the target is not drawn. */
export const NEAREST_DEPTH = 0.05;

export interface Projection {
  x: number;
  y: number;
  /** Pixels for a unit of length there. */
  scale: number;
}

/** Places are measured from the world's lowest corner, and pixels are those of CSS. */
export class Camera {
  world: Vector = [1, 1, 0];
  size: Pixel = [1, 1];
  yIsUp = false;
  target = ZERO;
  zoom = 1;
  yaw = 0;
  pitch = 0;
  right: Vector = [1, 0, 0];
  down: Vector = [0, 1, 0];
  forward = ZERO; // none in 2-D, which therefore has no perspective

  get hasDepth(): boolean {
    return this.world[2] > 0;
  }

  /** From the eye to the target. */
  get distance(): number {
    return (FOCAL_LENGTH * this.size[1]) / this.zoom;
  }

  get wholeWorld(): Box {
    return { min: ZERO, max: this.world };
  }

  turnTo(yaw: number, pitch: number): void {
    this.yaw = yaw;
    this.pitch = clamp(pitch, -STEEPEST_PITCH, STEEPEST_PITCH);
    if (!this.hasDepth) {
      [this.right, this.down, this.forward] = [[1, 0, 0], [0, this.yIsUp ? -1 : 1, 0], ZERO];
      return;
    }
    const level = Math.cos(this.pitch);
    this.right = [Math.cos(yaw), Math.sin(yaw), 0];
    this.forward = [-this.right[1] * level, this.right[0] * level, -Math.sin(this.pitch)];
    this.down = cross(this.forward, this.right);
  }

  lookAt(target: Vector, zoom: number): void {
    const whole = this.zoomToFit(this.wholeWorld);
    this.zoom = clamp(zoom, whole / 4, whole * 1e6);
    this.target = byAxis((i) => clamp(target[i], 0, this.world[i]));
  }

  /** Moves the place at one pixel to another, and zooms around it. */
  drag(from: Pixel, to: Pixel, factor = 1): void {
    const held = this.placeAt(from);
    this.lookAt(this.target, this.zoom * factor);
    this.lookAt(add(this.target, subtract(held, this.placeAt(to))), this.zoom);
  }

  orbit(from: Pixel, to: Pixel): void {
    this.turnTo(
      this.yaw - (to[0] - from[0]) * RADIANS_PER_PIXEL,
      this.pitch + (to[1] - from[1]) * RADIANS_PER_PIXEL,
    );
  }

  project(place: Vector): Projection | undefined {
    const offset = subtract(place, this.target);
    const depth = 1 + dot(offset, this.forward) / this.distance;
    if (depth < NEAREST_DEPTH) return undefined;
    const factor = this.zoom / depth;
    return {
      x: this.size[0] / 2 + dot(offset, this.right) * factor,
      y: this.size[1] / 2 + dot(offset, this.down) * factor,
      scale: factor,
    };
  }

  /** In 3-D, as far away as the target. */
  placeAt([x, y]: Pixel): Vector {
    const aside = add(
      scale(this.right, x - this.size[0] / 2),
      scale(this.down, y - this.size[1] / 2),
    );
    return add(this.target, scale(aside, 1 / this.zoom));
  }

  visibleBox(): Box {
    const reach = byAxis((i) =>
      this.hasDepth ? 1.1 * this.distance : (this.size[i] ?? 0) / 2 / this.zoom,
    );
    return { min: subtract(this.target, reach), max: add(this.target, reach) };
  }

  zoomToFit(box: Box): number {
    const extents = cornersOf(box).map((corner) => {
      const offset = subtract(corner, middleOf(box));
      const aside = Math.max(
        Math.abs(dot(offset, this.right)) / this.size[0],
        Math.abs(dot(offset, this.down)) / this.size[1],
      );
      return (2 * aside) / FILLED_SHARE - dot(offset, this.forward) / (FOCAL_LENGTH * this.size[1]);
    });
    return 1 / Math.max(...extents, Number.EPSILON);
  }
}
