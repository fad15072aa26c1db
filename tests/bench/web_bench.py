#!/usr/bin/python3
"""Times flockweb under a class of watchers, and the page's own work for a frame in Chromium.

usage: tests/bench/web_bench.py [class] [page] [slow]
"""
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/e2e"))

from daemon_driver import Daemon, Site  # noqa: E402
from web_driver import PHONE, Gateway, Page, start_chromium  # noqa: E402

SECONDS = 10
SLOW_BYTES = 125_000

# made_at is the fifth field of a frame.
FRAME_AGES = """
window.ages = [];
WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({data}) => {
      if (typeof data === "string") return;
      const frame = new DataView(data), root = frame.getUint32(0, true);
      const madeAt = root + frame.getUint16(root - frame.getInt32(root, true) + 12, true);
      ages.push(Date.now() - Number(frame.getBigInt64(madeAt, true)) / 1000);
    });
  }
}"""

# Adds the time of all messages since the last picture to that of drawing the next.
STOPWATCH = """
window.work = [];
let spent = 0, hasFrame = false;
const timed = (action, after) => (event) => {
  const start = performance.now();
  action(event);
  spent += performance.now() - start;
  after(event);
};
const animate = requestAnimationFrame;
requestAnimationFrame = (draw) => animate(timed(draw, () => {
  if (hasFrame) work.push(spent);
  [spent, hasFrame] = [0, false];
}));
const {set} = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", {set(take) {
  set.call(this, take && timed(take, ({data}) => hasFrame ||= typeof data !== "string"));
}});"""


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def script_seconds(page: Page) -> float:
    """The processor time of the page's script so far, which a busy machine does not change."""
    metrics = page.devtools("Performance.getMetrics")["metrics"]
    return next(one["value"] for one in metrics if one["name"] == "ScriptDuration")


def measure_class(site: Site) -> None:
    daemon = Daemon(site, "aquarium", "--no-run-dir")
    for name, words in ("plain", ()), ("TLS", ("--listen", "0.0.0.0", "--host", "127.0.0.1")):
        gateway = Gateway(site, *words)
        before = processor_seconds(gateway.process.pid)
        report = daemon.ctl("loadtest", "--json", "--web", gateway.watch_url, "--subscribers", 120,
                            "--frozen", 20, "--commands", 10, "--seconds", SECONDS,
                            "--fingerprint", gateway.links.get("fingerprint", "0"))
        print(f"{name}: 100 watchers and 20 frozen; the worst gets "
              f"{report['least_frames_per_second']:.1f} frames a second, "
              f"p99 age {report['frame_age_ms']['p99']:.0f} ms; {report['tick_rate']:.1f} ticks a "
              f"second; gateway {report['gateway_memory_bytes_before'] / 1e6:.1f} MB, then "
              f"{report['gateway_memory_bytes_after'] / 1e6:.1f} MB, and "
              f"{(processor_seconds(gateway.process.pid) - before) / SECONDS:.0%} of a core")
        gateway.process.terminate()
    daemon.stop()


def measure_page(site: Site) -> None:
    chromium = start_chromium()
    try:
        for scenario in "aquarium", "million":
            daemon, gateway = Daemon(site, scenario, "--no-run-dir"), Gateway(site)
            page = Page(chromium, gateway.url, script=STOPWATCH).ready()
            page.devtools("Performance.enable", timeDomain="threadTicks")
            time.sleep(SECONDS / 2)
            page.evaluate("work.length = 0")
            before = script_seconds(page)
            time.sleep(SECONDS)
            work = page.evaluate("work")
            each = 1000 * (script_seconds(page) - before) / len(work)
            print(f"{scenario}: over {len(work)} frames, the page works {np.mean(work):.2f} ms for "
                  f"each, p95 {np.percentile(work, 95):.2f} ms; in processor time {each:.2f} ms")
            page.close()
            daemon.stop()
    finally:
        chromium.quit()
    size = sum(len(gateway.get(gateway.path + name).text.encode())
               for name in ("", "page.css", "page.js"))
    print(f"the page has {size / 1000:.0f} kB")


def measure_slow_link(site: Site) -> None:
    daemon, gateway = Daemon(site, "aquarium", "--no-run-dir"), Gateway(site)
    chromium = start_chromium()
    try:
        page = Page(chromium, "about:blank", PHONE, script=FRAME_AGES)
        page.devtools("Network.enable")
        page.devtools("Network.emulateNetworkConditions", offline=False, latency=0,
                      downloadThroughput=SLOW_BYTES, uploadThroughput=SLOW_BYTES)
        chromium.get(gateway.watch_url)
        page.ready().evaluate("ages.length = 0")
        time.sleep(2 * SECONDS)
        first, second = np.array_split(page.evaluate("ages"), 2)
        print(f"at {SLOW_BYTES // 1000} kB a second: {len(first) / SECONDS:.1f} frames a second, "
              f"{np.median(first):.0f} ms old at first and {np.median(second):.0f} ms later on")
    finally:
        chromium.quit()
    daemon.stop()


def main() -> None:
    build = Path(os.environ.get("FLOCKD_BUILD", ROOT / "build")).resolve()
    parts = {"class": measure_class, "page": measure_page, "slow": measure_slow_link}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory(prefix="flockd-bench-") as folder:
            site = Site(build / "bin", Path(folder))
            try:
                parts[part](site)
            finally:
                site.close()


if __name__ == "__main__":
    main()
