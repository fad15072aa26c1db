"""Runs the real flockweb, with plain WebSocket clients and with pages in headless Chromium."""
import http.client
import io
import json
import os
import shutil
import ssl
import struct
import subprocess
from urllib.parse import urlsplit

import numpy as np
import websocket
from flatbuffers import number_types
from flatbuffers.table import Table
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from daemon_driver import PATIENCE, wait_for

DESKTOP, PHONE = (1100, 700), (390, 760)


class Gateway:
    """A flockweb that is ready. Whatever its links say, it is reached over loopback."""

    def __init__(self, site, *words, **options):
        self.log_path = site.folder / f"flockweb-{len(site.processes)}.log"
        port = () if "--port" in words else ("--port", 0)
        with open(self.log_path, "w") as log:
            self.process = site.spawn("flockweb", *port, *words, stdout=subprocess.PIPE, stderr=log,
                                      **options)
        with self.process.stdout as output:
            line = output.readline()
        assert line, self.log_path.read_text()
        self.links = json.loads(line)
        self.url, self.watch_url = self.links["url"], self.links["watch_url"]
        self.port = urlsplit(self.url).port
        self.path, self.watch_path = urlsplit(self.url).path, urlsplit(self.watch_url).path

    def get(self, path, method="GET", **headers):
        """The response of a gateway without TLS, with its `text`."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def certificate(self):
        return ssl.get_server_certificate(("127.0.0.1", self.port))

    def memory_bytes(self):
        with open(f"/proc/{self.process.pid}/statm") as pages:
            return int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE")


def tick_of(frame):
    """It is the second field of a frame in view.fbs."""
    root = Table(frame, struct.unpack_from("<I", frame)[0])
    return root.GetSlot(6, 0, number_types.Uint64Flags)


class Peer:
    """A program at the other end of a link's WebSocket."""

    def __init__(self, url, **options):
        self.socket = websocket.create_connection(
            url.replace("http", "ws", 1) + "socket", timeout=PATIENCE, http_no_proxy=["*"],
            skip_utf8_validation=True, **options)

    def receive(self):
        """A frame as bytes, JSON as a dict, or the code with which the gateway closes."""
        kind, data = self.socket.recv_data()
        if kind == websocket.ABNF.OPCODE_CLOSE:
            return struct.unpack_from(">H", data)[0]
        return json.loads(data) if kind == websocket.ABNF.OPCODE_TEXT else data

    def first(self, wanted):
        while not wanted(message := self.receive()):
            assert not isinstance(message, int), f"closed with the code {message}"
        return message

    def news(self, kind, **members):
        members["kind"] = kind
        return self.first(lambda got: isinstance(got, dict) and members.items() <= got.items())

    def frame(self):
        self.socket.send("next")
        return self.first(lambda got: isinstance(got, bytes))

    def close_code(self):
        return self.first(lambda got: isinstance(got, int))

    def reply_to(self, text):
        self.socket.send(text)
        return self.news("reply")

    def request(self, cmd, **arguments):
        return self.reply_to(json.dumps({"cmd": cmd, **arguments}))


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in ("headless", "use-angle=swiftshader", "enable-unsafe-swiftshader", "disable-quic",
                 "no-first-run", "disable-background-networking", "disable-component-update",
                 "disable-sync", "disable-dev-shm-usage", "no-proxy-server",
                 "disable-accelerated-2d-canvas", "disable-gpu-compositing",
                 "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    """A window of the browser, with a real mouse, or with fingers if it has a phone's size."""

    def __init__(self, chromium, url, size=DESKTOP, script=None):
        self.chromium = chromium
        self.is_phone = size == PHONE
        chromium.switch_to.new_window("window")
        self.window = chromium.current_window_handle
        self.devtools("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                      deviceScaleFactor=1, mobile=self.is_phone)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=self.is_phone)
        if script:
            self.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)
        chromium.get(url)

    @property
    def browser(self):
        if self.chromium.current_window_handle != self.window:
            self.chromium.switch_to.window(self.window)
        return self.chromium

    def close(self):
        self.browser.close()
        self.chromium.switch_to.window(self.chromium.window_handles[0])

    def devtools(self, method, **arguments):
        return self.browser.execute_cdp_cmd(method, arguments)

    def evaluate(self, expression, *arguments):
        return self.browser.execute_script("return " + expression, *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.evaluate("document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def await_text(self, selector, words):
        wait_for(lambda: words in self.text(selector), f"'{words}' in {selector}")

    def ready(self):
        self.await_text("#status", "agent")
        return self

    def stage(self):
        """Left, top, width and height."""
        box = self.evaluate("document.getElementById('stage').getBoundingClientRect().toJSON()")
        return [box[side] for side in ("x", "y", "width", "height")]

    def pixel_of(self, place, world):
        """Where a page that has not been moved shows a place of a 2-D world."""
        left, top, *size = self.stage()
        zoom = 0.96 * min(np.divide(size, world))
        return np.add((left, top), np.divide(size, 2)) + (place - np.divide(world, 2)) * zoom

    def picture(self):
        """Rows of red, green and blue."""
        png = io.BytesIO(self.browser.get_screenshot_as_png())
        return np.asarray(Image.open(png).convert("RGB")).astype(int)

    def stage_picture(self):
        left, top, width, height = map(round, self.stage())
        return self.picture()[top:top + height, left:left + width]

    def around(self, pixel, reach=4):
        x, y = map(round, pixel)
        return self.picture()[y - reach:y + reach + 1, x - reach:x + reach + 1]

    def fingers(self, kind, *pixels, **more):
        self.devtools("Input.dispatchTouchEvent", type=kind, **more, touchPoints=[
            {"x": x, "y": y, "id": number} for number, (x, y) in enumerate(pixels)])

    def mouse(self, kind, pixel, **more):
        self.devtools("Input.dispatchMouseEvent", type=kind, x=pixel[0], y=pixel[1],
                      **{"button": "left", "clickCount": 1, **more})

    def press(self, pixel, **more):
        (self.fingers("touchStart", pixel, **more) if self.is_phone
         else self.mouse("mousePressed", pixel, **more))

    def move(self, pixel, **more):
        (self.fingers("touchMove", pixel, **more) if self.is_phone
         else self.mouse("mouseMoved", pixel, buttons=1, **more))

    def release(self, pixel, **more):
        (self.fingers("touchEnd", **more) if self.is_phone
         else self.mouse("mouseReleased", pixel, **more))

    def swipe(self, *pixels):
        """Through these pixels at one moment, so that a busy machine cannot make it a hold."""
        moment = self.evaluate("Date.now() / 1000")
        self.press(pixels[0], timestamp=moment)
        for pixel in pixels[1:]:
            self.move(pixel, timestamp=moment)
        self.release(pixels[-1], timestamp=moment)

    tap = swipe

    def slide(self, key, share):
        box = self.evaluate("(arguments[0].scrollIntoView(), arguments[0].getBoundingClientRect()"
                            ".toJSON())", self.find(f"[data-key='{key}'] input"))
        self.tap((box["x"] + share * box["width"], box["y"] + box["height"] / 2))


def count_of(picture, color, tolerance=24):
    """How many pixels have about this colour, given as #rrggbb."""
    return int((np.abs(picture - list(bytes.fromhex(color[1:]))).max(axis=2) <= tolerance).sum())
