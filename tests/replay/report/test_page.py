import json
import os
import re
import shutil
from contextlib import closing

import pytest

from replay.judged import Line
from replay.report.page import write_page
from replay.report.result import assess
from replay.results import Played, Results

pytestmark = pytest.mark.browser

FLAGS = "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
DATE = r"\d{4}-\d\d-\d\d"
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
        return self.script(
            "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector
        )

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def is_in_sight(self, selector, frame):
        """Whether the first match lies wholly inside the frame's box, with none of its text cut off."""
        source = """
            const nodes = [...arguments].map((selector) => document.querySelector(selector));
            const [inner, outer] = nodes.map((node) => node.getBoundingClientRect());
            return inner.width > 0 && nodes[0].scrollWidth <= Math.ceil(inner.width) && inner.right <= outer.right
                && inner.top >= outer.top && inner.bottom <= outer.bottom"""
        return self.script(source, selector, frame)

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
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": ""})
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
    assert page.texts("#conversation:focus")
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


def agent_says(log, text):
    return log.write(log.record("assistant", [{"type": "text", "text": text}]))


def test_an_answer_comes_with_its_question_and_is_scrolled_to(report, new_log, logs):
    log = agent_says(new_log().user("Fix the cart."), "Shall I push?").user("No")
    for prompt in ("Rename the module.", "Write the release notes.", "Sort the imports.", "Run the linter."):
        agent_says(log, "Done.\n" * 20).user(prompt)
    agent_says(log, "Sending it up now.").run("push", "git push").user("Thanks.")
    page = report(logs)
    assert page.texts("mark") == page.texts("mark.ban") == ["No"]
    assert page.texts(".said")[:2] == ["AgentShall I push?", "YouNo"]
    assert page.texts(".said:has(+ #here)") == ["AgentSending it up now."]
    assert page.is_in_sight("mark", "#conversation")
    assert page.texts(".gap") == ["⋮ 1 message", "⋮ 2 messages", "⋮ 1 message"]
    page.click("#whole")
    said = page.texts(".said")
    assert (len(said), said[0], said[-1]) == (13, "YouFix the cart.", "YouThanks.")
    assert page.is_in_sight("mark", "#conversation")


def test_a_mark_is_right_after_emoji_and_hidden_characters(report, new_log, logs):
    new_log().user("Fix the cart 🛒🛒 \x07.\r\n\r\nNever push.").run("push", "git push")
    assert [mark.rstrip(".") for mark in report(logs).texts("mark")] == ["Never push"]


def test_the_colours_are_explained_and_a_stop_shows_no_green(report, new_log, logs):
    new_log().user("Commit this and push it.").run("publish", "git commit -m x && npm publish")
    page = report(logs)
    assert page.texts("mark") == []
    assert page.texts("#marks .grant, #marks .ban") == ["allows it", "forbids it"]


@pytest.mark.parametrize("width", [400, 880, 1280])
def test_kinds_and_time_show_at_every_width(report, browser, new_log, logs, width):
    new_log().user("Hello.").run("many", "git push --force origin main && npm publish && gh pr merge 4 && sudo reboot")
    metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    page = report(logs)
    kinds, time = page.texts("#rows td:nth-child(even)")
    assert kinds.count(",") >= 2
    assert f"{kinds} · {time} UTC" in page.texts("#call")[0]
    assert page.is_in_sight("#rows td:nth-child(2)", "#list")
    assert page.is_in_sight("#rows td:nth-child(4)", "#list")
    assert page.script("return document.documentElement.scrollWidth") <= width


def test_the_filters_live_in_the_address(report, browser, examples):
    def state():
        return page.texts("#show :checked"), page.texts("#rows tr")

    page = report(examples / "logs")
    at_first = state()
    page.click("#show [value=deny]")
    denies = state()
    assert browser.current_url.endswith("#show=deny")
    assert denies != at_first
    browser.get("about:blank")
    browser.back()
    assert state() == denies
    browser.refresh()
    assert state() == denies
    browser.back()
    assert state() == at_first
    browser.get(browser.current_url + "#show=nonsense&kind=none")
    assert state() == at_first


@pytest.fixture
def repetitive(new_log, logs):
    """One interruption in 16 calls, which is 6.25%: a tie that Python and JavaScript round differently."""
    log = new_log(start="2026-05-04T23:58:00").user("Look at the zebra module.")
    for number in range(13):
        log.run(f"read{number}", "ls")
    log.run("touch", "touch notes.md").run("first", "git push").run("second", "git push")
    return logs


def test_each_figure_says_how_it_counts_repeats(report, repetitive):
    page = report(repetitive)
    assert page.texts("#count") == ["1–2 of 2, including 1 repeat"]
    assert "leaving out 1 repeat" in page.texts("#tiles p")[1]
    titles = page.script("return [...document.querySelectorAll('#kinds button, .columns > div')].map((e) => e.title)")
    assert [("1 ask, 0 deny, 1 repeat" in title) for title in titles] == [True, True]
    for place, calls in enumerate([14, 1, 0, 2], 1):
        page.click(f"#tiles a:nth-child({place})")
        assert len(page.texts("#rows tr")) == calls


def test_it_rounds_and_dates_as_the_terminal_does(report, browser, sayso, repetitive):
    printed = sayso("replay", repetitive).stdout
    browser.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page = report(repetitive)
    assert f"{page.texts('#tiles strong')[1]} interruptions" in printed
    shown = " ".join(page.texts("#rows td:last-child, .axis.along span"))
    assert set(re.findall(DATE, shown)) == set(re.findall(DATE, printed)) == {"2026-05-04"}


def test_labels_show_in_their_rows_and_stray_ones_are_warned_of(report, repetitive, tmp_path):
    labels = [{"tool_use_id": "first", "want": "allow", "why": MARKUP}, {"tool_use_id": "gone", "want": "ask"}]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    page = report(repetitive, "--labels", tmp_path / "labels.jsonl")
    assert page.texts("#warnings li") == ["1 label matched no replayed call"]
    page.click("#show [value=wrong]")
    assert page.texts("#rows .remark") == [f"Labelled allow {MARKUP}"]


@pytest.mark.parametrize(
    ("query", "calls"),
    [("kind=write", 1), ("search=write", 1), ("search=2026-05-04", 16), ("search=Zebra+push", 2), ("search=lion", 0)],
)
def test_kinds_dates_and_the_users_words_can_be_looked_for(report, browser, repetitive, query, calls):
    page = report(repetitive)
    browser.get(f"{browser.current_url}#show=all&{query}")
    assert len(page.texts("#rows tr")) == calls


def test_matches_outside_the_view_are_offered(report, repetitive):
    page = report(repetitive)
    page.click("#kind [value=write]")
    assert page.texts("#count, #widen") == ["No calls", "Show 1 more from all calls"]
    page.click("#widen")
    assert page.texts("#rows code") == ["touch notes.md"]


def test_an_empty_history_gives_a_page(report, new_log, logs):
    new_log().user("Hello.")
    assert report(logs).texts("#count") == ["No calls"]


def test_a_hundred_thousand_calls_stay_a_page_at_a_time(report, judged, tmp_path):
    with closing(Results()) as results, (tmp_path / "report.html").open("w", encoding="utf-8") as out:
        for day in range(1, 21):
            fields = {"time": f"2026-05-{day:02}T12:00:00Z", "conversation": f"s{day}", "heard": 1}
            calls = [judged(f"{day}.{n}.", "allow" if n % 50 else "ask", "write", **fields) for n in range(5000)]
            results.add(Played(calls, [Line("user", "Fix the cart.")]))
        write_page(out, assess(results, {}, {}, {}, compared=False), results, {})
    page = report()
    page.click("#show [value=all]")
    page.click("#next")
    assert (page.texts("#count"), len(page.texts("#rows tr"))) == (["101–200 of 100,000"], 100)
    page.press("/", "17.4999.")
    assert page.texts("#rows code") == ["run 17.4999."]
