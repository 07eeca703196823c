"""`talklint report`: what the page holds, and how it behaves in headless Chromium."""

import html
import json
import re
import shlex
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from conftest import FIXTURES, commit, git, talklint
from samples import CITED_ENGLISH, ENGLISH, FAILING_RECORD, INBOX_PATH, ding, inbox, swap, write
from talklint.reporters.html.overview import environment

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


def letters(text):
    return "".join(filter(str.isalnum, text))


def own_letters(markup):
    """The letters of a rendered text, without the findings and badges that the page adds to it."""
    added = r'(?s)<div class="finding added.*?</div>|<(button|span)[^>]* class="badge added.*?</\1>'
    return letters(html.unescape(re.sub(r"<[^>]*>", "", re.sub(added, "", markup))))


def reviewer(answer):
    """The options that name a second reader who prints `answer`."""
    Path("reader.py").write_text(f"print({json.dumps(answer)!r})")
    return "--reviewer", shlex.join([Path(sys.executable).as_posix(), "reader.py"])


@pytest.mark.parametrize("lang", ["en", "zh-Hans", "zh-Hant"])
def test_the_page_opens_on_every_fault(failing, lang):
    findings = talklint("check", "--format", "json", "--lang", lang).json["findings"]
    assert talklint("report", "--lang", lang).code == 0
    page = Path(PAGE).read_text("utf-8")
    attention = html.unescape(re.search(r'(?s)<section id="attention".*?</section>', page)[0])
    assert [it["message"] in attention for it in findings] == [it["severity"] != "info" for it in findings]
    assert f'<html lang="{lang}">' in page


def test_each_waiting_ding_and_dialogue_is_shown_with_its_text(failing):
    talklint("ding", "escalate", "--from", "basecamp", "--to", "ridge-001", "--body", "Your inbox is full.")
    text = page_text()
    assert "6 unread (limit 5)" in text
    assert "From basecamp marked replied, with no real reply 2026-03-02 09:15 UTC" in text
    assert re.search(r"waits for ridge-001 .*Your inbox is full\.", text)
    assert all(it["body"] in text for it in talklint("parse", INBOX_PATH).json["dings"])


def test_an_inbox_with_no_fault_and_outside_any_tree_shows_its_dings(folder):
    write(inbox(ding("Who has the keys?")), "inbox.md")
    assert re.search(r"From basecamp unread 2026-03-06 09:00 UTC .* Who has the keys\?", page_text())


def test_an_amendment_shows_its_items_with_who_when_and_why(passing):
    folder = Path("constitution/demo/personas/basecamp")
    old = (folder / "_latest.md").read_text("utf-8")
    last = old.rstrip().splitlines()[-1]
    write(old.replace(last, f"{last} Ask first."), "new.txt")
    assert (
        talklint(
            "amend", folder, "--persona", "basecamp", "--from", "new.txt", "--reason", "A deploy surprised the team."
        ).code
        == 0
    )
    shown = re.search(
        r"Amendment · version 2 · by basecamp \d{4}-.*? Why: (.*?\.) .*Before (.*) After (.*?) First", page_text(folder)
    )
    assert shown[1] == "A deploy surprised the team."
    assert letters(shown[2]) in letters(last)
    assert shown[3] == f"{shown[2]} Ask first."


def test_a_single_files_amendments_come_from_git(folder):
    git("init")
    Path("letters/ada").mkdir(parents=True)
    write("# Constitution\n\n## Habits\n\n- Report weekly.\n", "letters/ada/_constitution.md")
    commit()
    write("# Constitution\n\n## Habits\n\n- Report monthly.\n", "letters/ada/_constitution.md")
    git("commit", "-am", "Weekly was too often")
    assert re.search(
        r"ada's own constitution .* by test \d{4}-.* Why: Weekly was too often .*"
        "Before Report weekly. After Report monthly.",
        page_text(),
    )


def test_a_constitutions_finding_shows_the_whole_offending_text(passing):
    latest = Path("constitution/demo/core/_latest.md")
    addition = "Nobody need ask before " + "deleting and " * 20 + "leaving."
    write(f"{latest.read_text('utf-8')}\n- {addition}\n", str(latest))
    assert any(addition in it for it in re.findall(r'<p class="excerpt">(.*)', talklint("report", "-o", "-").out))


def test_a_clean_repository(passing):
    text = page_text()
    assert "No errors or warnings" in text
    assert "pass the self-check: 3 of 3. Not passing: 0. Reviewed by a second reader: 0." in text
    assert text.count("passes the self-check not reviewed") == 3


def test_a_record_that_check_passes_and_the_self_check_fails_is_not_green(folder):
    write(ENGLISH, "record.md")
    assert (talklint("check", "--strict").code, talklint("selfcheck", "record.md").code) == (0, 1)
    assert '<section id="attention" class="card failed">' in talklint("report", "-o", "-").out
    text = page_text()
    assert "0 of 1. Not passing: 1." in text
    assert re.search(r"It fails the self-check. too few quotes from the discussion back .* the consensus", text)
    assert not re.search(r"`|view-\d|position-\d", text)


def test_the_second_readers_objections_are_shown(passing):
    objections = [{"id": "view-1", "why": "He said the opposite."}, {"id": "silent:Nell", "why": "Only filler."}]
    text = page_text(RECORD, *reviewer({"objections": objections}))
    assert "fails the self-check reviewed" in text
    assert "objects to Ivo's view: He said the opposite." in text
    assert "objects to Nell's turns: Only filler." in text


@pytest.mark.parametrize(
    ("answer", "verdict", "why"),
    [
        ({"objections": []}, "passes the self-check reviewed", "no objection"),
        ("Fine!", "fails the self-check not", "no usable answer"),
    ],
)
def test_only_a_usable_answer_counts_as_a_review(passing, answer, verdict, why):
    text = page_text(RECORD, *reviewer(answer))
    assert verdict in text
    assert why in text


def test_an_ignore_comment_earns_no_pass(failing):
    rules = "mud-mixing, silent-participant, missing-free-discussion, uncited-claim"
    write(f"<!-- talklint-ignore-file {rules}: a rehearsal -->\n{FAILING_RECORD}", RECORD)
    text = page_text(RECORD)
    assert "3 hidden by ignore comments" in text
    assert "It fails the self-check. Piet" in text
    assert "Found 3 errors" in page_text(RECORD, "--no-suppress")


def test_every_word_of_each_record_is_on_the_page_in_order():
    page = talklint("report", FIXTURES / "judgement", "--output", "-").out
    shown = re.findall(r'(?s)<p class="path muted">([^<]*)</p>\s*<noscript>.*?<article(.*?)</article>', page)
    assert len(shown) > 100
    for path, article in shown:
        written = Path(html.unescape(path)).read_text("utf-8-sig")
        assert own_letters(f"<article{article}") == letters(html.unescape(written.replace("<br>", ""))), path


PIECES = (
    *("ada", "董事会", "7", " ", "    ", "\n", "\n", "\n\n", "**", "*", "_", "~~", "`", "```", "\\", "|", "---", "==="),
    *("# ", "> ", "- ", "1. ", "2、", "[x] ", "[^1]", "[a]: b", "[a](b 'c')", "![a](b)", "<!--", "-->", "<div hidden>"),
)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), max_size=20).map("\n".join))
def test_no_markdown_hides_or_moves_a_word(text):
    assert own_letters(environment("en").get_template("parts.html").module.document(text)) == letters(text)


def test_marks_become_layout_and_a_writers_escapes_are_undone():
    text = "**好。**所以 ~~no~~ `a*b*c` x_y_z\n\\ Ada: &LT;b> \\# one<br>two[^1]"
    shown = environment("en").get_template("parts.html").module.document(text)
    assert re.findall(r'<span class="(\w+)">(.*?)</span>', shown) == [
        ("bold", "好。"),
        ("struck", "no"),
        ("code", "a*b*c"),
    ]
    assert "x_y_z" in shown
    assert ">Ada: &lt;b&gt; # one\ntwo[1]</p>" in shown


def test_a_draft_is_not_counted_as_passing(folder):
    write(swap(ENGLISH.partition("## Conclusion")[0], "**Host", "**Status**: in progress\n**Host"), "draft.md")
    text = page_text()
    assert "Needs attention Discussions that pass the self-check: 0 of 1." in text
    assert "The discussion is in progress." in text


def test_a_shared_side_is_shown_once(folder):
    write(swap(ENGLISH, "Positions: Ivo says", "Positions: Ivo and Mara say"), "record.md")
    positions = talklint("parse", "record.md").json["conclusions"][0]["disagreements"][0]["positions"]
    assert len(positions) == 3
    line = re.search("Positions: .*", talklint("report", "-o", "-").out)[0]
    assert line.count('class="badge') == 2
    assert own_letters(line) == letters(re.search("Positions: .*", Path("record.md").read_text("utf-8"))[0])


def test_a_message_shows_code_without_backticks(folder):
    write(inbox(ding(expects_reply="<b>")), "inbox.md")
    assert "<code>expects_reply</code> must be" in talklint("report", "-o", "-").out
    assert not re.search("`|<code>", page_text())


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


def is_in_sight(element):
    """Whether it is on the screen with nothing over it."""
    return element.evaluate(
        "it => { const box = it.getClientRects()[0];"
        "return it.contains(document.elementFromPoint(box.x + 3, box.y + 8)) }"
    )


@pytest.mark.parametrize("width", [360, 1280])
def test_choosing_a_claim_leads_to_its_turn_and_back(passing, opened, width):
    page = opened(RECORD)
    page.set_viewport_size({"width": width, "height": 600})
    for claim in map(page.locator(".record button").nth, range(3)):
        claim.press("Enter")
        marked = page.locator(".record .quoted.chosen")
        assert is_in_sight(page.locator(f".q{claim.get_attribute('data-claim')}-0").first)
        assert is_in_sight(page.locator(".evidence .chosen .stated"))
        sentences = page.locator(".evidence .chosen q").all_inner_texts()
        assert all(any(words in it for it in sentences) for words in marked.all_inner_texts())
        assert all(it[0].isupper() and it.endswith(".") for it in sentences)
        page.locator(".evidence .chosen .back").click()
        assert is_in_sight(claim)
        assert marked.count() == 0


def test_findings_stand_at_their_lines_and_an_uncited_claim_is_marked(failing, opened):
    write(re.sub(r"(?m)^\[\^.*|\[\^\d+\]", "", FAILING_RECORD), RECORD)
    page = opened(RECORD)
    consensus = page.locator(".record p:has(.bare-claim)").first
    assert consensus.locator(".badge").inner_text() == "lacks quotes"
    assert "both sides have a point" in "".join(consensus.locator("~ .finding").all_inner_texts())
    assert page.locator(".record .finding").count() == len(talklint("check", RECORD, "--format", "json").rules)
    assert "talklint " not in page.locator("main").inner_text()
    page.locator(".verdict button").last.click()
    assert is_in_sight(page.locator(".record .finding").last)


def test_what_users_wrote_stays_text(passing, opened):
    write(swap(ENGLISH, "**Topic**: ", f"**Topic**: {MARKUP} ", "\n\n### Round 2", f" {MARKUP}\n\n### Round 2"), RECORD)
    write(inbox(ding(MARKUP, from_persona="<b>x</b>", replied="true")))
    page = opened(RECORD, INBOX_PATH)
    page.locator(".discussion > summary").click()
    assert MARKUP in page.locator(".discussion > summary").inner_text()
    assert page.locator(".record").inner_text().count(MARKUP) == 2
    assert MARKUP in page.locator(".ding").inner_text()
    assert page.locator("img, a:not([href^='#'])").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_discussions_address_outlasts_reload_back_and_a_new_record(passing, opened):
    Path(RECORD).rename("output/discussions/2026-03-24 周五 #1.md")
    page = opened()
    topic = page.locator(".discussion[open] > summary b")
    page.locator(".discussion > summary").first.click()
    page.locator(".discussion > summary").last.click()
    page.go_back()
    page.wait_for_function("document.title == 'Should we deploy on Fridays?'")
    write(FAILING_RECORD.replace("Should we", "Must we"), "output/discussions/2026-01-01-new.md")
    talklint("report")
    page.reload()
    assert topic.all_inner_texts() == ["Should we deploy on Fridays?"]
    assert is_in_sight(topic)


def test_a_link_at_the_top_works_every_time(failing, opened):
    page = opened()
    for _ in range(2):
        page.locator(".at-fault a").last.click()
        assert is_in_sight(page.locator(".verdict"))
        page.evaluate("scrollTo(0, 0)")


@pytest.mark.parametrize(
    ("query", "count"), [("床位 罗石", 1), ("羅石", 1), ("FRIDAYS", 1), ("羅石 ivo", 0), ("[\\", 0), ("", 3)]
)
def test_the_filter_finds_people_and_text_in_either_script(passing, opened, query, count):
    page = opened()
    page.locator(".discussion > summary").first.click()
    page.locator("#filter").fill(query)
    assert page.locator(".discussion:visible").count() == count
    assert page.locator("#no-match").is_visible() == (count == 0)


def test_ages_are_those_of_the_day_of_reading(failing, opened):
    page = opened()
    page.clock.set_fixed_time(datetime(2026, 3, 12, 12, tzinfo=UTC))
    page.reload()
    assert page.locator(".ding time").first.inner_text().endswith("10 days ago")


def test_printing_with_one_discussion_open_prints_that_one(passing, opened):
    page = opened()
    page.locator(".discussion > summary").first.click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.locator(".card:visible").count() == page.locator(".record:visible").count() == 1
    assert page.locator(".evidence q").first.is_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_fits_a_phone(failing, opened, scheme):
    page = opened()
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator(".discussion > summary").click()
    page.emulate_media(color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red > 128) == (scheme == "light")


def test_a_discussion_is_built_only_when_it_is_opened_or_printed(passing, opened):
    page = opened()
    assert page.locator(".record").count() == 0
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".record").count() == 3


def test_the_page_reads_without_scripts(passing, browser):
    talklint("report")
    page = browser.new_page(java_script_enabled=False)
    page.goto(Path(PAGE).absolute().as_uri())
    page.locator(".discussion > summary").first.click()
    assert page.locator(".evidence q").first.is_visible()
