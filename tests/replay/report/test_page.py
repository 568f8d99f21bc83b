import os
import shutil
from contextlib import closing

import pytest

from replay.judged import Line
from replay.ledger import Ledger, Played
from replay.report.page import write_page
from replay.report.result import assess

pytestmark = pytest.mark.browser

FLAGS = "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
MARKUP = "</script><!--<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in [*FLAGS.split(), "disable-quic", "window-size=1280,1000", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        browser.get(path.as_uri())

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector
        )

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.browser).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()


@pytest.fixture
def report(browser, sayso, tmp_path):
    def open_report(*arguments):
        if arguments:
            sayso("replay", *arguments, "--html", tmp_path / "report.html")
        return Page(browser, tmp_path / "report.html")

    yield open_report
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_it_shows_figures_charts_and_the_words_behind_a_verdict(report, examples):
    page = report(examples / "logs", "--labels", examples / "labels.jsonl", "--against", examples / "draft.toml")
    assert page.texts("#tiles h3")[-2:] == ["Caught", "Friction"]
    assert page.texts("#kinds button")[0].startswith("push")
    assert len(page.texts(".columns > div")) == 12
    assert {"Verdicts against labels", "With the other configuration"} <= set(page.texts("#tables h2"))
    assert "No GitHub writes today" in page.texts("mark.ban")[0]
    page.click("#kinds button")
    page.press("END")
    assert "push" in page.texts("mark.grant")[0]


def test_it_works_by_keyboard(report, examples):
    page = report(examples / "logs")
    page.press("/", "git push", "ENTER", "DOWN")
    assert len(page.texts("#rows tr")) == 3
    assert page.texts("#detail pre") == page.texts("#rows tr:nth-child(2):focus code") == ["git push"]
    page.press("ENTER")
    assert page.texts("#detail:focus")
    page.press("ESCAPE", "/", " nowhere")
    assert page.texts("#count") == ["No calls"]


def test_it_follows_the_systems_theme_until_told_otherwise(report, browser, examples):
    def brightness():
        return int(browser.execute_script(r"return getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]"))

    features = [{"name": "prefers-color-scheme", "value": "dark"}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    page = report(examples / "cases.jsonl")
    assert brightness() < 50
    page.click("#theme")
    assert brightness() > 200


def test_log_text_stays_text(report, browser, new_log, logs):
    new_log(cwd=f"/home/kim/{MARKUP}").user(f"Don't push. {MARKUP}").run(MARKUP, f"git push # {MARKUP}\u202e")
    page = report(logs)
    assert page.texts("#detail pre") == [f"git push # {MARKUP}\\u202e"]
    assert MARKUP in page.texts(".said.user")[0]
    assert (page.texts("img"), browser.title) == ([], "sayso replay")


def test_a_ban_deep_in_an_old_long_prompt_is_shown(report, new_log, logs):
    filler = "The cart has a long history. " * 200
    log = new_log().user(f"{filler}Never push. {filler}")
    for _ in range(5):
        log.user("Carry on.")
    log.run("push", "git push")
    page = report(logs)
    assert "Never push" in page.texts("mark.ban")[0]
    assert len(page.texts("#detail")[0]) < 2000


def test_an_empty_history_gives_a_page(report, new_log, logs):
    new_log().user("Hello.")
    assert report(logs).texts("#count") == ["No calls"]


def test_a_hundred_thousand_calls_stay_a_page_at_a_time(report, judged, tmp_path):
    with closing(Ledger()) as ledger, (tmp_path / "report.html").open("w", encoding="utf-8") as out:
        for day in range(1, 21):
            fields = {"time": f"2026-05-{day:02}T12:00:00Z", "conversation": f"s{day}", "heard": 1}
            calls = [judged(f"{day}.{n}.", "allow" if n % 50 else "ask", "write", **fields) for n in range(5000)]
            ledger.add(Played(calls, [Line("user", "Fix the cart.")]))
        write_page(out, assess(ledger, {}, {}, {}, compared=False), ledger, {})
    page = report()
    page.click("#show [value=all]")
    page.click("#next")
    assert (page.texts("#count"), len(page.texts("#rows tr"))) == (["101–200 of 100,000"], 100)
    page.press("/", "17.4999.")
    assert page.texts("#rows code") == ["run 17.4999."]
