"""The main flows in the system's Firefox, which Playwright cannot drive."""

import shutil

import numpy as np
import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from minnorm_core import Experiment

from .driver import Page, eventually, free_port
from .expected import shows

DEFAULT = Experiment()
FIND = """([selector, words]) => {
  const within = (root) => [...root?.querySelectorAll("*") ?? []].flatMap(inside)
  const inside = (el) => [el, ...within(el.shadowRoot)]
  const named = (el) => (el.ariaLabel ?? el.labels?.[0]?.textContent ?? el.textContent).includes(words)
  return within(document).find((el) => el.matches(selector) && named(el)) ?? null
}"""


class Firefox:
    marks = Page.marks

    def __init__(self, driver):
        self.driver, self.tab = driver, self

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def find(self, selector, words=""):
        def found():
            element = self.evaluate(FIND, [selector, words])
            assert element, words
            return element

        return eventually(found)

    def click(self, label):
        self.find("button", label).click()


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    log = str(tmp_path_factory.mktemp("firefox") / "log")
    offline = {"network.dns.disabled": True}  # the server is at 127.0.0.1
    running = Marionette(bin=program, port=free_port(), headless=True, gecko_log=log, prefs=offline)
    running.start_session()
    running.set_window_rect(width=1366, height=850)
    yield running
    running.cleanup()


@pytest.fixture
def page(driver, server):
    driver.navigate(server.url)
    opened = Firefox(driver)
    shows(opened, DEFAULT)
    return opened


def test_a_subscript_is_smaller_than_its_base(page):
    sizes = (
        "(el) => [...el.children].map((part) => part.getBoundingClientRect().width / part.textContent.length)"
    )
    subscript = page.evaluate(sizes, page.find("msub", "f73"))[1]
    whole = page.evaluate("(el) => el.getBoundingClientRect().width / 2", page.find("mrow > mn", "35"))
    assert subscript < 0.85 * whole


def test_controls_history_and_a_table(page):
    page.find("[type=range]", "Sampling seed").send_keys(Keys.ARROW_RIGHT)
    shows(page, DEFAULT.changed(seed=10))
    page.find("option", "Spherical harmonics").click()
    shows(page, DEFAULT.changed(seed=10, basis="harmonics"))
    page.evaluate("() => history.back()")
    shows(page, DEFAULT.changed(seed=10))
    page.click("Your data")
    page.find("textarea").send_keys("1,2\n2,3\n3,5\n4,1", Keys.TAB)
    page.find("p", "4 of 4 rows used")
    eventually(lambda: np.testing.assert_(page.evaluate("() => location.search.includes('table=')")))
    page.find("p", "The best model")
    page.driver.refresh()
    eventually(lambda: np.testing.assert_array_equal(page.marks("fit")["target"]["y"], [2, 3, 5, 1]))


@pytest.mark.thorough
def test_a_lesson_and_a_study(page):
    page.click("Start lesson 1")
    page.click("Reveal")
    page.find("p", "too stiff")
    page.click("Leave the lesson")
    page.click("Many draws")
    page.find("h2", "over 100 draws")
