"""Uses the page of `clsort trace` as a lecturer would. Usage: browser.py CLSORT

The browser is Chromium, unless FIREFOX names a folder whose bin has Firefox and geckodriver.
"""

import itertools
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

CLSORT = sys.argv.pop(1)
FIREFOX = os.environ.get("FIREFOX")
chromium_only = unittest.skipIf(FIREFOX, "it needs Chromium's DevTools")
QUIET = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
)


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in QUIET.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = f"{FIREFOX}/bin/FirefoxApp/firefox"
    options.add_argument("-headless")
    service = webdriver.firefox.service.Service(f"{FIREFOX}/bin/geckodriver", log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = cls.enterClassContext(start_firefox() if FIREFOX else start_chromium())

    def open(self, *flags, status=0, screen=(1280, 720)):
        """Returns the same trace as JSON."""
        page = self.folder / "trace.html"
        self.assertEqual(subprocess.run([CLSORT, "trace", *flags, "-o", page], capture_output=True).returncode, status)
        self.browser.get("about:blank")
        if FIREFOX:
            if screen[0] < 500:
                self.skipTest("Firefox has no window so narrow")
            frame = self.browser.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
            self.browser.set_window_size(screen[0] + frame[0], screen[1] + frame[1])
        else:
            metrics = {"width": screen[0], "height": screen[1], "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            self.browser.get_log("performance")
        self.browser.get(page.as_uri())
        return json.loads(subprocess.run([CLSORT, "trace", *flags, "--json"], capture_output=True).stdout)

    def tearDown(self):
        if not FIREFOX:
            self.assertEqual(self.browser.get_log("browser"), [])

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def box(self, selector):
        return self.browser.execute_script("return arguments[0].getBoundingClientRect()", self.find(selector))

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def step(self):
        return int(self.find("#scrub").get_property("value"))

    def test_each_step_shows_what_was_read_back(self):
        trace = self.open("--keys", "5,3,8,1,9,-2,7,4")
        before = trace["input"]
        for launch in trace["launches"]:
            self.assertFalse(self.find(".ahead .keys text").is_displayed())
            self.find("#next").click()
            self.assertIn(launch["name"], self.find("#status").text)
            self.assertEqual(self.texts(".current .keys text"), [str(key) for key in launch["keys"]])
            moved = [str(key) for key, old in zip(launch["keys"], before, strict=True) if key != old]
            self.assertEqual(self.texts(".current .moved"), moved)
            self.assertEqual(self.texts("#items span"), [f"{a}→{b}" for _, a, b in launch["layers"][0]])
            before = launch["keys"]
        self.assertEqual(before, [-2, 1, 3, 4, 5, 7, 8, 9])
        self.assertIn("verified", self.find("#status").text)

    def test_keyboard(self):
        self.open("-s", "8")
        for key, step in [
            (Keys.LEFT, 0),
            (Keys.RIGHT, 1),
            (Keys.PAGE_DOWN, 2),
            (Keys.END, 6),
            (Keys.RIGHT, 6),
            (Keys.LEFT, 5),
            (Keys.HOME, 0),
        ]:
            self.press(key)
            self.assertEqual(self.step(), step)
        self.find("#scrub").send_keys(Keys.RIGHT)
        self.assertEqual(self.step(), 1, "the slider must not take a second step")
        self.press(Keys.SPACE)
        self.assertEqual(self.find("#play").text, "Pause")
        self.press(Keys.SPACE)
        self.assertEqual(self.find("#play").text, "Play")
        self.find("#first").click()
        self.find("#next").send_keys(Keys.SPACE)
        self.assertEqual((self.step(), self.find("#play").text), (1, "Play"), "Space presses the focused button")
        self.press(Keys.DOWN, Keys.DOWN, Keys.DOWN, Keys.UP)
        self.assertEqual([arrow.get_attribute("data-item") for arrow in self.all(".comparator.pointed")], ["1"])
        self.assertIn("are indices", self.find("#notation").text)

    def test_the_step_is_in_the_address(self):
        self.open("-s", "8")
        self.press(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT)
        self.browser.get("about:blank")
        self.browser.back()
        self.assertTrue(self.browser.current_url.endswith("#step=3"))
        self.assertEqual(self.step(), 3)
        self.assertEqual(self.find(".current").get_attribute("data-step"), "3")

    def test_a_phone_shows_every_part_at_full_width(self):
        for count in (8, 32, 64):
            self.open("-s", str(count), screen=(390, 844))
            self.press(Keys.RIGHT)
            self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 390)
            self.assertGreater(self.find("#bars").rect["width"], 340)
            self.assertGreater(self.box("#bars div")["width"], 3)

    def test_a_wide_network_keeps_its_numbers_and_its_input_in_view(self):
        for count, start, end in ((16, "left", "right"), (32, "top", "bottom")):
            self.open("-a", "odd-even-half", "-s", str(count), screen=(1024, 768))
            for keys in ([Keys.END], [Keys.LEFT] * 12):
                self.press(*keys)
                view, ruler = self.box("#network"), self.box(".ruler")
                before = self.box(f"[data-step='{self.step() - 1}'] .keys")
                self.assertGreaterEqual(ruler[start], view[start] - 1)
                self.assertGreaterEqual(before[start], ruler[end] - 1)
                self.assertLessEqual(self.box(".current .keys")[end], view[end])

    def looks(self, selector):
        parts = ("background-color", "background-image")
        return {tuple(bar.value_of_css_property(part) for part in parts) for bar in self.all(selector)}

    @chromium_only
    def test_bars_show_in_high_contrast(self):
        forced = {"features": [{"name": "forced-colors", "value": "active"}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", forced)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setEmulatedMedia", {"features": []})
        self.open("--pairs", "--keys", "0,1,0,0")
        self.press(Keys.END)
        self.assertEqual(len(self.all("#bars .displaced")), 2)
        self.assertTrue(all("gradient" in image for _, image in self.looks("#bars .displaced")))
        self.open("--keys", "1,2,4,3,6,5,8,7")
        self.press(Keys.RIGHT, Keys.DOWN)
        states = ("#bars", "#bars div[class='']", "#bars .moved:not(.pointed)", "#bars .pointed")
        colours = [[int(part) for part in re.findall(r"\d+", self.looks(each).pop()[0])[:3]] for each in states]
        for one, other in itertools.combinations(colours, 2):
            self.assertGreater(math.dist(one, other), 150)

    def test_the_least_int_is_no_padding(self):
        self.open("-r", "--keys=-2147483648,0,1")
        self.press(Keys.END)
        titles = [bar.get_attribute("title") for bar in self.all("#bars div")]
        self.assertEqual(titles[2:], ["index 2: -2147483648", "index 3: padding"])

    def test_radix_sort(self):
        trace = self.open("-a", "radix-plain", "--keys", "5,3,8,1,7,2")
        self.press(Keys.RIGHT)
        self.assertEqual(self.texts("#items span"), ["1 2 0 1", "0 0 1 1"])
        self.press(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.texts("#items span"), ["0→1, 1→4, 2→0, 3→2", "4→5, 5→3"])
        self.assertEqual(self.texts(".current .keys text"), [str(key) for key in trace["launches"][2]["keys"]])

    def titles(self, selector="#bars div"):
        return [bar.get_attribute("title") for bar in self.all(selector)]

    def test_pairs_come_before_their_padding(self):
        for flags, key in (([], 2147483647), (["-r"], -2147483648)):
            self.open("--pairs", f"--keys=5,{key},3,3,1", *flags)
            self.press(Keys.END)
            self.assertEqual(self.titles()[4:6], [f"index 4: {key}, value 1", "index 5: padding"])
        self.assertLess(self.box("#bars .padding")["height"], self.box("#bars div")["height"] / 4)

    def test_stability_is_told_and_marked(self):
        self.open("--pairs", "--keys", "0,1,0,0")
        self.press(Keys.END)
        self.assertIn(f"{len(self.all('#bars .displaced'))} keys, striped", self.find("#status").text)
        self.open("--pairs", "--keys", "1,2,3,4")
        self.press(Keys.END)
        self.assertIn("kept their order", self.find("#status").text)

    def test_a_scatter_says_why_a_key_lands(self):
        self.open("-a", "radix-plain", "--keys", "5,3,8,1,14,2,6,11")
        self.press(Keys.RIGHT * 3)
        self.assertIn("has the digit", self.find("#key").text)
        self.assertFalse(self.all(".chosen"))
        self.all("#bars div")[5].click()
        for words in ("Key 6 has the digit 10", "3 keys with a smaller", "2 earlier keys", "6 to 3 + 2 = 5"):
            self.assertIn(words, self.find("#key").text)
        self.press(",")
        self.assertIn("Key 2 ", self.find("#key").text)
        self.open("-a", "radix-plain", "--keys", "1,1,0,1,1,1")
        self.press(Keys.END)
        self.assertIn("3 keys moved", self.find("#status").text)
        self.assertEqual(len(self.all(".current .moved")), 3)
        self.open("-a", "radix-plain", "--keys=1,-1")
        self.press(Keys.END)
        self.assertIn("sign bit flipped", self.find("#key").text)
        self.assertIn("needs no pass", self.find("footer").text)

    def test_play_keeps_its_speed_and_its_place(self):
        self.open("-s", "16")
        self.find("#first").click()
        self.press(Keys.RIGHT * 3)
        self.browser.execute_script("window.setTimeout = (next, delay) => { window.due = [next, delay]; return 1; }")
        self.press(Keys.SPACE)
        self.assertEqual((self.step(), self.browser.execute_script("return due[1]")), (4, 1000))
        later = "window.eval('Date.now = () => Infinity'); due[0](); return due[1]"
        Select(self.find("#speed")).select_by_visible_text("8")
        self.assertEqual(self.browser.execute_script(later), 125)
        self.browser.refresh()
        self.assertEqual(self.step(), 5)

    def test_small_screens_show_the_new_keys(self):
        ten_digits = "--keys=-2000000000,2000000001,-2000000002,2000000003"
        for flags, screen in ((["-s", "32"], (844, 390)), ([ten_digits], (390, 720))):
            self.open(*flags, screen=screen)
            for _ in range(3):
                self.find("#next").click()
            keys = self.box(".current .keys")
            self.assertLessEqual(keys["bottom"], screen[1])
            self.assertLessEqual(keys["right"], self.box("#network")["right"] + 1)

    def test_the_keyboard_reaches_every_wire(self):
        self.open("--pairs", "-s", "32")
        self.press(Keys.RIGHT, Keys.UP)
        self.assertLessEqual(self.box(".comparator.pointed")["bottom"], self.box("#network")["bottom"] + 1)

    def test_bars_alone_are_explained_and_can_be_touched(self):
        self.open("-s", "64")
        self.assertNotIn("arrow", self.find("footer").text)
        self.all("#bars div")[9].click()
        self.assertEqual(self.find("#key").text, f"At {self.titles()[9]}.")

    def test_mouse(self):
        self.open("-s", "16")
        slider = self.find("#scrub")
        width = slider.size["width"]
        drag = ActionChains(self.browser).move_to_element_with_offset(slider, 8 - width // 2, 0).click_and_hold()
        drag.move_to_element(slider).release().perform()
        self.assertIn("Launch 5 of 10", self.find("#status").text)
        ActionChains(self.browser).click(self.find("[data-step='7'] .band")).perform()
        self.assertEqual(self.step(), 7)
        ActionChains(self.browser).move_to_element(self.all("#items li")[3]).perform()
        self.assertEqual([arrow.get_attribute("data-item") for arrow in self.all(".comparator.pointed")], ["3"])
        self.assertEqual(
            [bar.get_attribute("title").split(":")[0] for bar in self.all("#bars .pointed")], ["index 3", "index 11"]
        )
        Select(self.find("#speed")).select_by_visible_text("30")
        self.find("#play").click()
        WebDriverWait(self.browser, 30).until(lambda _: self.step() == 10 and self.find("#play").text == "Play")

    def test_idle_work_items(self):
        self.open("-a", "odd-even-naive", "-s", "5")
        self.press(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.texts("#items span"), ["idle", "1→2", "idle", "3→4", "idle"])
        self.assertEqual(self.find("#work h2").text, "5 work-items, 3 idle")

    def test_bars_for_hundreds_of_keys(self):
        self.open("-a", "bitonic", "-s", "300")
        bars = "document.querySelectorAll('#bars div:not(.padding)')"
        script = f"return [...{bars}].map(bar => bar.getBoundingClientRect().height)"
        heights = self.browser.execute_script(script)
        self.press(Keys.END)
        self.assertEqual(len(set(heights)), 300)
        self.assertNotEqual(heights, sorted(heights))
        self.assertEqual(self.browser.execute_script(script), sorted(heights))

    def test_a_projector_shows_all_of_it_in_large_type(self):
        for count, screen in itertools.product((16, 32), [(1024, 768), (1280, 720), (1920, 1080)]):
            self.open("-s", str(count), screen=screen)
            self.press(Keys.END)
            size = self.browser.execute_script(
                "const page = document.documentElement; return [page.scrollWidth, page.scrollHeight]"
            )
            self.assertEqual(tuple(size), screen)
            key, view = self.find(".current .keys text").rect, self.find("#network").rect
            self.assertGreater(key["height"], screen[1] / 50)
            self.assertLess(key["x"] + key["width"], view["x"] + view["width"])

    @chromium_only
    def test_it_loads_nothing_else(self):
        self.open("-s", "8")
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        self.assertEqual([url for url in urls if not url.startswith("data:")], [self.browser.current_url.split("#")[0]])

    def edit_kernel(self, name, old, new):
        """Returns the flags that load it."""
        subprocess.run([CLSORT, "kernels", "--force", self.folder / "mine"], check=True, capture_output=True)
        kernel = self.folder / "mine" / name
        kernel.write_text(new.join(kernel.read_text().rsplit(old, 1)))
        return "--kernel-dir", self.folder / "mine"

    def test_a_wrong_kernel_is_called_wrong(self):
        mine = self.edit_kernel("OddEvenSort.cl", "i % 2 == odd", "i % 2 == 0")
        self.open("-a", "odd-even-naive", "--keys", "3,2,1", *mine, status=1)
        self.press(Keys.RIGHT, Keys.RIGHT)
        self.assertIn("departs from the network: index 1 holds 3", self.find("#status").text)
        self.press(Keys.END)
        self.assertIn("WRONG", self.find("#status").text)

    def test_a_wrong_scatter_is_told_as_it_happened(self):
        forwards = "uint i = chunk * chunk_keys; i < min((chunk + 1) * chunk_keys, count); ++i"
        backwards = "uint i = min((chunk + 1) * chunk_keys, count); i-- > chunk * chunk_keys;"
        mine = self.edit_kernel("RadixSort.cl", forwards, backwards)
        trace = self.open("-a", "radix-plain", "--keys", "5,3,8,1,14,2,6,11", *mine, status=1)
        before, after = trace["input"], trace["launches"][2]["keys"]
        right = sorted(before, key=lambda key: key % 4)
        self.press(Keys.RIGHT * 3)
        for index, key in enumerate(after):
            self.all("#bars div")[index].click()
            should = rf"should go from index {before.index(key)} to . \+ . = {right.index(key)}"
            self.assertRegex(self.find("#key").text, rf"^Key {key} .* {should}\. It is at index {index}\.$")
        moves = [f"{index}→{after.index(key)}" for index, key in enumerate(before)]
        self.assertEqual(", ".join(self.texts("#items span")), ", ".join(moves))
        ends = [float(line.get_attribute("d").split()[-1]) for line in self.all(".current .move")]
        self.assertEqual([key for _, key in sorted(zip(ends, before, strict=True))], after)

    def test_keys_that_a_kernel_loses_or_makes_up(self):
        mine = self.edit_kernel("BitonicSort.cl", "keys[left] = down ? max(a, b) : min(a, b);", "keys[left] = 77;")
        self.open("--keys", "1,2", *mine, status=1)
        self.press(".", Keys.END)
        self.assertIn("0 keys moved, 1 lost", self.find("#status").text)
        self.assertEqual(self.find("#key").text, "Launch 1 has lost the chosen key (1).")
        self.assertEqual(self.all("#bars .chosen"), [])
        self.press(".", Keys.HOME)
        self.assertEqual(self.find("#key").text, "Launch 1 will make up the chosen key (77).")

    def test_the_choice_follows_its_key(self):
        for algorithm in ("radix-plain", "bitonic-scalar", "odd-even"):
            trace = self.open("-a", algorithm, "--keys", "5,3,8,1,14,2,6,11")
            states = [trace["input"], *(launch["keys"] for launch in trace["launches"])]
            self.all("#bars div")[4].click()
            slide = ActionChains(self.browser).click(self.find("#scrub")).perform
            for move in [self.find(button).click for button in ("#next", "#next", "#next", "#last", "#back")] + [slide]:
                move()
                self.assertEqual(self.titles("#bars .chosen"), [f"index {states[self.step()].index(14)}: 14"])
                self.assertIn("14", self.find("#key").text)
                self.assertEqual(set(self.texts(".keys .chosen")) - {""}, {"14"})
            self.press(Keys.HOME, Keys.ESCAPE)
            self.assertEqual(self.all(".chosen"), [])

    def test_a_key_is_chosen_in_the_diagram_and_told_from_its_equals(self):
        self.open("--keys", "2,2,1,1")
        self.press(Keys.END)
        self.all("[data-step='1'] .keys text")[1].click()
        self.assertEqual((self.step(), self.titles("#bars .chosen")), (3, ["index 3: 2"]))
        self.press(Keys.HOME)
        self.assertEqual(self.titles("#bars .chosen"), ["index 1: 2"])

    def test_padding_does_not_count_as_moved(self):
        self.open("--keys", "3,1,2")
        self.press(Keys.RIGHT)
        self.assertIn("3 keys moved", self.find("#status").text)
        self.assertEqual(self.texts(".current .moved"), ["1", "3", "2"])

    def test_narrow_padding_is_hollow(self):
        self.open("-s", "300")
        self.assertRegex(self.find("#bars .padding").value_of_css_property("box-shadow"), r"\) 0px 2px 0px 0px inset")

    def test_small_screens_keep_the_status_and_the_speed_in_view(self):
        for screen in ((640, 360), (390, 600)):
            self.open("-s", "16", screen=screen)
            for key in (Keys.RIGHT, ".", Keys.END, Keys.HOME):
                self.press(key)
                self.assertGreaterEqual(self.box("#status")["top"], self.box("nav")["bottom"])
                self.assertGreaterEqual(self.box("#network")["top"], self.box("#key")["bottom"] - 1)
            self.assertTrue(self.find("#speed").is_displayed())

    def test_the_ruler_cuts_no_key(self):
        for flags, width in itertools.product((["-r", "--pairs"], [], ["-a", "odd-even-half"]), (1024, 1280)):
            self.open("--keys=-2147483648,5,-2147483647,0", *flags, screen=(width, 720))
            for key in (Keys.END, Keys.LEFT):
                self.press(key)
                edge = self.box(".ruler rect")["right"]
                for text in filter(lambda text: text.is_displayed(), self.all(".keys text")):
                    left, width = text.rect["x"], text.rect["width"]
                    self.assertFalse(left < edge < left + width, text.text)

    def test_pairs_show_as_many_wires_as_keys_do(self):
        trace = self.open("--pairs", "-s", "32")
        self.press(Keys.END)
        keys, view, last = self.box(".current .keys"), self.box("#network"), trace["launches"][-1]
        self.assertLessEqual(keys["right"], view["right"])
        self.assertLessEqual(keys["bottom"], view["bottom"])
        pairs = zip(last["keys"], last["values"], strict=True)
        self.assertEqual(self.texts(".current .keys text"), [str(number) for pair in pairs for number in pair])
        self.assertGreater(self.box(".current .keys text + text")["height"], 720 / 50)

    def test_a_button_keeps_the_focus(self):
        self.open("-s", "8")
        self.find("#back").send_keys(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.browser.switch_to.active_element, self.find("#back"))
        self.press(Keys.SPACE)
        self.assertEqual(self.step(), 1)
        self.find("#first").click()
        self.press(Keys.SPACE)
        self.assertEqual(self.find("#play").text, "Pause", "Space plays after a click")


unittest.main()
