import { News, Reply } from "./messages";

/** On a link with longer gaps, a frame asked for ahead would only age behind the one before it. */
const SLOW_GAP_MS = 200;

const MOST_WAITING = 32;
const RETRY_MS = 1000;
const LONGEST_SILENCE_MS = 30_000;
export const WHOLE_WORLD = "view;";

export interface Listener {
  news(news: News): void;
  frame(bytes: ArrayBuffer): void;
  /** The link is stale if the gateway is there and refuses it. */
  lost(isStale: boolean): void;
}

interface Request {
  command: object;
  answered: (reply: Reply) => void;
}

/** The WebSocket to flockweb. It connects again by itself. */
export class Link {
  private socket?: WebSocket;
  private silence = 0;
  private framesAsked = 0;
  private framesAhead = 1;
  private lastFrameAt = 0;
  private topic = WHOLE_WORLD;
  private underWay?: Request;
  private readonly waiting = new Map<unknown, Request>();

  constructor(private readonly listener: Listener) {
    this.connect();
  }

  /** Commands go one at a time. While one waits, a newer one for the same slot replaces it. */
  send(command: object, answered: Request["answered"], slot: unknown = command): void {
    if (!this.isOpen() || this.waiting.size >= MOST_WAITING) return;
    this.waiting.set(slot, { command, answered });
    this.sendNext();
  }

  /** Call it after drawing, so that a slow or hidden page is sent no frames that it cannot use. */
  askForFrames(topic: string): void {
    if (!this.isOpen()) return;
    if (topic !== this.topic) this.socket?.send((this.topic = topic));
    for (; this.framesAsked < this.framesAhead; ++this.framesAsked) this.socket?.send("next");
  }

  private isOpen(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  private connect(): void {
    const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => this.take(event.data);
    socket.onclose = () => this.lose();
    this.socket = socket;
    this.framesAsked = 0;
    this.topic = WHOLE_WORLD;
    this.awaitSignOfLife();
  }

  /** A browser does not notice by itself that the network has gone. */
  private awaitSignOfLife(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.lose(), LONGEST_SILENCE_MS);
  }

  private take(data: string | ArrayBuffer): void {
    this.awaitSignOfLife();
    if (typeof data !== "string") {
      --this.framesAsked;
      this.framesAhead = performance.now() - this.lastFrameAt < SLOW_GAP_MS ? 2 : 1;
      this.lastFrameAt = performance.now();
      return this.listener.frame(data);
    }
    const message = JSON.parse(data) as News | Reply;
    if (message.kind !== "reply") return this.listener.news(message);
    const request = this.underWay;
    this.underWay = undefined;
    request?.answered(message);
    this.sendNext();
  }

  private sendNext(): void {
    for (const [slot, request] of this.waiting) {
      if (this.underWay) return;
      this.waiting.delete(slot);
      this.underWay = request;
      this.socket?.send(JSON.stringify(request.command));
    }
  }

  private lose(): void {
    clearTimeout(this.silence);
    if (this.socket) this.socket.onclose = this.socket.onmessage = null;
    this.socket?.close();
    this.socket = this.underWay = undefined;
    this.waiting.clear();
    this.listener.lost(false);
    setTimeout(() => void this.reconnect(), RETRY_MS);
  }

  /** A WebSocket does not tell why it was refused, so a plain request goes first. */
  private async reconnect(): Promise<void> {
    const signal = AbortSignal.timeout(LONGEST_SILENCE_MS);
    const response = await fetch(location.href, { signal }).catch(() => undefined);
    if (response?.status === 403) this.listener.lost(true);
    else if (response?.ok) this.connect();
    else this.lose();
  }
}
