import { Pixel } from "./vector";

const HOLD_MS = 300;
const HOLD_REPEAT_MS = 50;

/** A finger may slip so far, and still tap or hold. */
const SLIP_PIXELS = 10;

export interface GestureListener {
  tap(at: Pixel): void;
  /** Called again and again, until letGo(). */
  hold(at: Pixel): void;
  letGo(): void;
  /** With one finger or the left button. */
  drag(from: Pixel, to: Pixel): void;
  /** With two fingers, the wheel, another button or Shift. */
  panAndZoom(from: Pixel, to: Pixel, factor: number): void;
}

const distance = (a: Pixel, b: Pixel) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const between = (a: Pixel, b: Pixel): Pixel => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** Tells taps, holds, drags and pinches apart, in the same way for a mouse and for fingers. */
export class Gestures {
  private readonly pointers = new Map<number, Pixel>();
  private state: "pressed" | "holding" | "dragging" | "panning" = "pressed";
  private pressedAt = 0;
  private timer = 0;

  constructor(
    private readonly surface: HTMLElement,
    private readonly listener: GestureListener,
  ) {
    surface.onpointerdown = (event) => this.press(event);
    surface.onpointermove = (event) => this.move(event);
    surface.onpointerup = surface.onpointercancel = (event) => this.release(event);
    surface.oncontextmenu = (event) => event.preventDefault();
    surface.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
  }

  private pixelOf(event: MouseEvent): Pixel {
    const { left, top } = this.surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private press(event: PointerEvent): void {
    this.surface.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.pixelOf(event));
    const pans = this.pointers.size > 1 || event.button !== 0 || event.shiftKey;
    this.become(pans ? "panning" : "pressed");
    this.pressedAt = event.timeStamp;
    if (!pans) this.timer = setTimeout(() => this.keepHolding(), HOLD_MS);
  }

  private keepHolding(): void {
    this.state = "holding";
    for (const at of this.pointers.values()) this.listener.hold(at);
    this.timer = setTimeout(() => this.keepHolding(), HOLD_REPEAT_MS);
  }

  private move(event: PointerEvent): void {
    const from = this.pointers.get(event.pointerId);
    const to = this.pixelOf(event);
    if (!from) return;
    if (this.isUndecided(event)) {
      if (distance(from, to) < SLIP_PIXELS) return;
      this.become("dragging");
    }
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers.values()].find((at) => at !== to);
    if (other) {
      const factor = Math.max(1, distance(to, other)) / Math.max(1, distance(from, other));
      this.listener.panAndZoom(between(from, other), between(to, other), factor);
    } else if (this.state === "panning") {
      this.listener.panAndZoom(from, to, 1);
    } else if (this.state === "dragging") {
      this.listener.drag(from, to);
    }
  }

  private release(event: PointerEvent): void {
    const at = this.pointers.get(event.pointerId);
    if (!at) return;
    const isTap = this.isUndecided(event);
    this.pointers.delete(event.pointerId);
    this.become("panning");
    if (isTap && event.type === "pointerup") this.listener.tap(at);
  }

  /** On a busy phone, the timer of a hold may run before an event that happened earlier. */
  private isUndecided(event: PointerEvent): boolean {
    const isEarly = event.timeStamp - this.pressedAt < HOLD_MS;
    return this.state === "pressed" || (this.state === "holding" && isEarly);
  }

  private become(state: Gestures["state"]): void {
    clearTimeout(this.timer);
    if (this.state === "holding") this.listener.letGo();
    this.state = state;
  }

  private turnWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const at = this.pixelOf(event);
    this.listener.panAndZoom(at, at, Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)));
  }
}
