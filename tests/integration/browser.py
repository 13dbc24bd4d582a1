"""Headless Chromium, for tests of the page."""
import itertools
import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--disable-smooth-scrolling", "--window-size=1400,1000"]


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    """A report, used as a reader would use it."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, folder):
        self.address = (folder / "report.html").as_uri()
        self.driver.get_log("performance")
        self.driver.get(self.address)

    def prefer(self, scheme):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def resize(self, width):
        """A width of None is the window's own."""
        if width is None:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        else:
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
                "width": width, "height": 800, "deviceScaleFactor": 0, "mobile": False})

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def visible(self, selector, value="node.textContent"):
        """Evaluates `value` for each match that is laid out."""
        self.driver.execute_async_script("requestAnimationFrame(arguments[0])")
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            f".filter(node => node.checkVisibility()).map(node => {value})", selector)

    def press(self, label):
        self.driver.find_element("xpath", f"//button[starts-with(., '{label}')]").click()

    def mouse(self, selector, x, y):
        """Actions that start at a point, measured from the element's top left."""
        left, top = self.driver.execute_script(
            "const node = document.querySelector(arguments[0]);"
            "node.scrollIntoView({block: 'center'});"
            "const box = node.getBoundingClientRect(); return [box.left, box.top]", selector)
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(round(left + x), round(top + y))
        return actions

    def click(self, selector, adding=False):
        actions = self.mouse(selector, 6, 6)
        if adding:
            actions.key_down(webdriver.Keys.CONTROL).click().key_up(webdriver.Keys.CONTROL)
        else:
            actions.click()
        actions.perform()

    def type(self, selector, text):
        """In place of what the field holds."""
        self.find(selector).send_keys(webdriver.Keys.CONTROL, "a", webdriver.Keys.NULL, text)

    def at_x(self, chart, share, y):
        """Actions that start that share of the way along a line chart's x axis."""
        left, width = self.driver.execute_script(
            "const {x, width} = [...document.querySelectorAll(arguments[0])]"
            ".map(line => line.getBBox()).find(box => box.width); return [x, width]",
            f"{chart} .grid")
        return self.mouse(f"{chart} svg.plot", left + share * width, y)

    def figures(self):
        """The dock's figures in their order: each name, with its first values."""
        rows = self.visible(".dock .figures tbody tr:not(.part)",
                            "[...node.cells].map(cell => cell.textContent)")
        first = {}
        for name, *values in rows:
            first.setdefault(name, values)
        return first

    def overprinted(self, selector):
        """The pairs of matches that cover each other."""
        boxes = self.visible(selector, "[node.textContent, node.getBoundingClientRect().toJSON()]")
        assert boxes
        return [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if all(
            min(one[end], other[end]) - max(one[start], other[start]) > 1
            for start, end in (("left", "right"), ("top", "bottom")))]

    def assert_clean(self):
        """Nothing was logged, and nothing was fetched but the page."""
        assert self.driver.get_log("browser") == []
        events = (json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance"))
        fetched = {event["params"]["request"]["url"] for event in events
                   if event["method"] == "Network.requestWillBeSent"
                   and event["params"]["documentURL"] == self.address}
        assert {url for url in fetched if not url.startswith("data:")} == {self.address}
