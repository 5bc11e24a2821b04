"""The room's page in Chromium, against a real daemon."""

import os

import numpy as np
import pytest

from tests.room.visiting import Visitor
from tests.support import machine
from tests.support.machine import eventually
from tests.support.product import claude, stop
from tests.support.speaker import RATE, VirtualSpeaker

pytestmark = pytest.mark.slow
TV, PHONE = {"width": 1920, "height": 1080}, {"width": 360, "height": 740}
FIXED = "I fixed the login bug, and all the tests pass."
HTML = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b> &lt;i&gt;'
# The lowest contrast between any visible text and what is behind it, by WCAG's formula.
CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => channels(colour).slice(0, 3).map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return Math.min(...[...document.body.querySelectorAll("*")].filter((each) => each.checkVisibility() && hasText(each))
    .map((each) => light(getComputedStyle(each).color) / light(behind(each)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture
def expect():
    assertions = machine.module("playwright") and machine.module("playwright.sync_api")
    assertions.expect.set_options(timeout=60_000)
    return assertions.expect


@pytest.fixture
def tv_speaker(home):
    """The browser's alone. The daemon has none, so whatever sounds here was played by the page."""
    (home / "tv").mkdir()
    virtual = VirtualSpeaker(home / "tv")
    yield virtual
    virtual.stop()


@pytest.fixture
def page(expect, tv_speaker):
    with machine.module("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=machine.program("chromium"),
            ignore_default_args=["--mute-audio"],
            env={**os.environ, **tv_speaker.env},
        )
        tab = browser.new_page(viewport=TV)
        faults = []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        tab.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        yield tab
        browser.close()
        assert faults == []


@pytest.fixture
def join(narrator, page, expect):
    def join(*choice):
        link = Visitor.of_link(narrator.json("room", "open", "--port", 0, *(choice or ["--all"]))["url"])
        page.goto(link.url)
        expect(page.get_by_role("status")).to_have_text("Live")
        return link

    return join


def ask(question, **fields):
    return claude(
        "PermissionRequest", tool_name="AskUserQuestion", tool_input={"questions": [{"question": question}]}, **fields
    )


def test_a_hook_brings_the_caption_the_card_and_the_sound(narrator, page, join, tv_speaker, expect):
    link = join("--project", "shop")
    stream = link.listen()
    page.get_by_role("button", name="Turn sound on").click()
    narrator.hook(stop(FIXED))
    expect(page.locator("#stage.speaking #caption")).to_have_text(FIXED)
    expect(page.locator("#opening")).to_have_text("Claude in shop")
    expect(page.locator(".card")).to_have_text(f"shop Claude Done just now {FIXED}")
    eventually(lambda: stream.of("end"), 90)
    heard = tv_speaker.wait_for_speech(quiet_s=2)
    served = np.frombuffer(link.get(stream.of("caption")[0]["audio"]).content[44:], "<i2") / 32768
    # Energy is the same wherever a slow engine leaves gaps, and changes if sound is lost or played twice.
    assert len(served) > 2 * RATE
    assert np.sum(heard**2) == pytest.approx(np.sum(served**2), rel=0.1)


def test_it_is_silent_until_the_tap_and_stops_when_the_host_skips(narrator, page, join, tv_speaker, expect):
    narrator.use_quick_voice()
    script = Visitor(join().port, narrator.run("room", "token").stdout.strip())
    script.post("/v1/speak", json={"text": "This goes on and on for a long while. " * 100})
    expect(page.locator("#stage.speaking")).to_be_visible()
    page.wait_for_timeout(1000)
    assert tv_speaker.sound_times() == []
    page.get_by_role("button", name="Turn sound on").click()
    tv_speaker.wait_for_sound()
    narrator.run("skip")
    assert len(tv_speaker.wait_for_speech(timeout_s=30)) < 30 * RATE  # Of about two minutes


def test_a_message_full_of_html_stays_text(narrator, page, join, expect):
    narrator.use_quick_voice()
    script = Visitor(join("--project", "<u onclick=1>shop").port, narrator.run("room", "token").stdout.strip())
    narrator.hook(stop(f"I fixed {HTML} in the form.", cwd="/projects/<u onclick=1>shop"))
    expect(page.locator("#opening")).to_have_text("Claude in <u onclick=1>shop")
    expect(page.locator(".card .project")).to_have_text("<u onclick=1>shop")
    expect(page.locator("h1")).to_have_text("<u onclick=1>shop")
    # A summary drops most markup by itself, but posted text reaches the page as it was written.
    script.post("/v1/speak", json={"text": HTML})
    expect(page.locator("#caption")).to_have_text(HTML)
    expect(page.locator(".row")).to_have_count(2)
    assert page.locator("img, u, b, main script").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_keyboard_replays_and_asks_for_a_digest(narrator, page, join, expect):
    narrator.use_quick_voice("[nudges]\nenabled = false")
    stream = join().listen()
    narrator.hook(stop(FIXED))
    eventually(lambda: stream.of("end"), 90)
    for _ in range(6):
        page.keyboard.press("Tab")
    replay = page.get_by_role("button", name=f"Replay Claude in shop: {FIXED}")
    expect(replay).to_be_focused()
    narrator.hook(ask("Which database should I use?", session="two", cwd="/projects/api"))
    expect(page.locator(".card .project")).to_have_text(["api", "shop"])
    expect(page.locator(".card .standing").first).to_contain_text("Waiting for")
    expect(page.locator("[aria-live] #caption")).to_contain_text("Which database")
    expect(replay).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#caption")).to_have_text(FIXED)
    page.get_by_role("button", name="Brief us").press("Space")
    expect(page.locator("#caption")).to_contain_text("Waiting for you. Claude in api, for")


def test_it_reconnects_by_itself_and_says_when_the_room_has_closed(narrator, page, join, expect):
    narrator.use_quick_voice()
    join()
    narrator.kill_daemon()
    expect(page.get_by_role("status")).to_have_text("Reconnecting")
    narrator.hook(stop(FIXED))
    expect(page.get_by_role("status")).to_have_text("Live")
    expect(page.locator("#caption")).to_have_text(FIXED)
    narrator.run("room", "close")
    expect(page.get_by_role("status")).to_have_text("Closed")
    assert FIXED not in page.content()


def test_a_page_that_was_away_learns_that_its_link_is_dead(narrator, page, join, expect):
    narrator.use_quick_voice()
    join()
    page.route("**/v1/**", lambda route: route.abort())
    narrator.kill_daemon()
    narrator.run("room", "open", "--project", "api")
    page.unroute("**/v1/**")
    expect(page.get_by_role("status")).to_have_text("Closed")


def test_it_fits_and_is_legible_on_a_tv_and_a_phone_in_both_themes(narrator, page, join, expect):
    narrator.use_quick_voice("[nudges]\nenabled = false")
    join()
    narrator.hook(claude("UserPromptSubmit", session="w", prompt="Go."))
    narrator.hook(stop(FIXED, session="d", cwd="/projects/" + "long-name-" * 6))
    narrator.run("notify", "--event", "error", "--summary", "The disk is full.")
    narrator.hook(ask("Which database should I use for the orders, " + "the archive and the reports, " * 4 + "then?"))
    expect(page.locator(".card")).to_have_count(4)
    expect(page.locator("#caption")).to_contain_text("Which database")
    backgrounds = set()
    for size, least_px in ((TV, 40), (PHONE, 20)):
        for scheme in ("light", "dark"):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
            expect(page.get_by_role("button", name="Dark theme", pressed=scheme == "dark")).to_be_visible()
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert page.evaluate(CONTRAST) >= 4.5
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            assert page.evaluate("words.scrollHeight <= words.clientHeight")
            assert page.evaluate("parseFloat(getComputedStyle(caption).fontSize)") >= least_px
    assert len(backgrounds) == 2
