"""`talklint report`: what the page holds, and how it behaves in headless Chromium."""

import html
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from conftest import talklint
from samples import CITED_ENGLISH, ENGLISH, FAILING_RECORD, INBOX_PATH, ding, inbox, swap, write

PAGE = "talklint-report.html"
RECORD = "output/discussions/2026-03-24-friday-deploys.md"
MARKUP = '</noscript></script><img src="x" onerror="window.ran = 1"> [a link](https://example.invalid) {{ 7 * 7 }}'
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def page_text(*options):
    """The page's words, without its markup."""
    result = talklint("report", "--output", "-", *options)
    assert result.code == 0
    body = result.out.partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


@pytest.mark.parametrize("lang", ["en", "zh-Hans", "zh-Hant"])
def test_the_page_opens_on_every_fault(failing, lang):
    findings = talklint("check", "--format", "json", "--lang", lang).json["findings"]
    assert talklint("report", "--lang", lang).code == 0
    page = Path(PAGE).read_text("utf-8")
    attention = html.unescape(re.search(r'(?s)<section id="attention".*?</section>', page)[0])
    assert [it["message"] in attention for it in findings] == [it["severity"] != "info" for it in findings]
    assert f'<html lang="{lang}">' in page


def test_the_state_of_each_thing(failing):
    talklint("ding", "escalate", "--from", "basecamp", "--to", "ridge-001", "--body", "Your inbox is full.")
    text = page_text()
    for fact in ("6 unread (limit 5) oldest sent", "fake reply:", "waits for ridge-001", "demo / basecamp version 1"):
        assert fact in text
    assert "2026-03-24 fails the self-check" in text


def test_a_clean_repository(passing):
    text = page_text()
    assert "No errors or warnings" in text
    assert text.count("passes the self-check") == 3


def test_an_ignore_comment_hides_a_finding_but_earns_no_pass(failing):
    rules = "mud-mixing, silent-participant, missing-free-discussion, uncited-claim"
    write(f"<!-- talklint-ignore-file {rules}: a rehearsal -->\n{FAILING_RECORD}", RECORD)
    assert "mud-mixing" not in page_text(RECORD)
    assert "fails the self-check" in page_text(RECORD)
    assert "mud-mixing" in page_text(RECORD, "--no-suppress")


def test_a_file_that_cannot_be_read_is_shown(passing):
    Path(RECORD).write_bytes(ENGLISH.encode("utf-16"))
    assert f"Files that can't be read {RECORD}" in page_text()


def test_the_page_is_never_written_over_markdown(passing):
    assert talklint("report", "--output", RECORD).code == 2
    assert Path(RECORD).read_text("utf-8") == CITED_ENGLISH


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser):
    """Opens the page, and checks afterwards that it fetched nothing and logged no error."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    troubles = []
    page.on("request", lambda request: request.url.startswith("file:") or troubles.append(request.url))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(error))

    def open_page(*options):
        assert talklint("report", *options).code == 0
        page.goto(Path(PAGE).absolute().as_uri())
        return page

    yield open_page
    context.close()
    assert troubles == []


def test_choosing_a_claim_by_keyboard_highlights_its_quotes(passing, opened):
    page = opened()
    page.locator(".discussion > summary").first.press("Enter")
    for claim in map(page.locator("button.claim").nth, range(3)):
        claim.press("Enter")
        quotes = page.locator('[aria-pressed="true"] + .quotes q').all_inner_texts()
        marked = "".join(page.locator(".turn mark.chosen").all_inner_texts())
        assert quotes
        assert sorted(filter(str.isalnum, marked.lower())) == sorted(filter(str.isalnum, "".join(quotes).lower()))


def test_findings_stand_at_their_parts_and_an_uncited_claim_is_marked(failing, opened):
    write(re.sub(r"(?m)^\[\^.*|\[\^\d+\]", "", FAILING_RECORD), RECORD)
    page = opened()
    consensus = page.locator(".conclusion .claim").first
    assert consensus.locator(".badge").inner_text() == "uncited"
    assert "mud-mixing" in "".join(page.locator(".conclusion .finding").all_inner_texts())
    shown = page.locator(".discussion .finding").count()
    assert shown == len(talklint("check", RECORD, "--format", "json").rules)


def test_what_users_wrote_stays_text(passing, opened):
    write(swap(ENGLISH, "**Topic**: ", f"**Topic**: {MARKUP} ", "\n\n### Round 2", f" {MARKUP}\n\n### Round 2"), RECORD)
    write(inbox(ding(from_persona="<b>x</b>", replied="true")))
    page = opened(RECORD, INBOX_PATH)
    assert MARKUP in page.locator(".discussion > summary").inner_text()
    assert MARKUP in page.locator(".transcript").inner_text()
    assert page.locator("img, a:not([href^='#'])").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_fits_a_phone(failing, opened, scheme):
    page = opened()
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red > 128) == (scheme == "light")


def test_a_discussion_is_built_only_when_it_is_opened_or_printed(passing, opened):
    page = opened()
    assert page.locator(".turn").count() == 0
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".transcript").count() == 3


def test_the_page_reads_without_scripts(passing, browser):
    talklint("report")
    page = browser.new_page(java_script_enabled=False)
    page.goto(Path(PAGE).absolute().as_uri())
    page.locator(".discussion > summary").first.click()
    assert page.locator(".quotes q").first.is_visible()
