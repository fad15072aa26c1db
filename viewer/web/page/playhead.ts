import { clamp } from "./vector";

/** Over more ticks than this, a straight line is no longer the way that an agent went. */
const LONGEST_GLIDE = 6;

/** The time in which the clock makes up most of its error. */
const SETTLING_MS = 150;

/** A steady clock in ticks, for drawing the motion between frames that come at uneven times. */
export class Playhead {
  private tick = 0;
  private arrivedAt = 0;
  private gapTicks = 0;
  private gapMs = 0;
  private shown = 0;
  private shownAt = 0;

  arrive(tick: number, paused: boolean, now: number): void {
    const ticks = tick - this.tick;
    const ms = now - this.arrivedAt;
    if (paused || ticks < 0 || ms > 2000) {
      this.gapTicks = this.gapMs = 0;
    } else if (ticks === 0) {
      return;
    } else {
      const weight = this.gapMs === 0 ? 1 : 0.1;
      this.gapTicks += weight * (ticks - this.gapTicks);
      this.gapMs += weight * (ms - this.gapMs);
    }
    this.tick = tick;
    this.arrivedAt = now;
  }

  /** How far the picture is ahead of the newest frame. It swings around 0, where it is exact. */
  ticksAhead(now: number): number {
    const elapsed = now - this.shownAt;
    this.shownAt = now;
    if (this.gapMs === 0 || this.gapTicks > 2 * LONGEST_GLIDE) {
      this.shown = this.tick;
      return 0;
    }
    const rate = this.gapTicks / this.gapMs;
    const due = this.tick - this.gapTicks / 2 + (now - this.arrivedAt) * rate;
    const steady = this.shown + elapsed * rate;
    const corrected = steady + (due - steady) * Math.min(1, elapsed / SETTLING_MS);
    const reach = Math.min(2 * this.gapTicks, LONGEST_GLIDE);
    this.shown = clamp(corrected, this.tick - reach, this.tick + reach);
    return this.shown - this.tick;
  }
}
