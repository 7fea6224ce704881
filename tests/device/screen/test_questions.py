"""What stays on the screen while the table waits for an answer, in Chromium."""

import pytest
from playwright.sync_api import expect

from shiritori_core.protocol.live import Action, StartRequest
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.sayings import ends_in_yes_or_no_question
from shiritori_device.sound.browser import BrowserLink
from support.screen import Device, hold, open_page, tap
from support.screen_states import FRUIT, StagedTable, playing, saying


def said(page):
    """The caption without its furigana."""
    return page.eval_on_selector(
        "#caption",
        """(caption) => {
            const copy = caption.cloneNode(true);
            copy.querySelectorAll("rt").forEach((each) => each.remove());
            return copy.textContent;
        }""",
    )


@pytest.fixture
def stage(browser, settings):
    """Opens a page on a table that has just finished saying these captions."""
    table = StagedTable()

    async def parts(stack):
        return table, BrowserLink()

    with Device(settings, parts) as device, open_page(browser, device.address) as page:

        def stage(wants, *texts):
            captions = [caption for text in texts for caption in saying(text)]
            table.staged = playing(wants=wants, captions=captions, chain=FRUIT)
            page.reload()
            page.wait_for_selector("#caption")
            return page

        yield stage


@pytest.mark.parametrize(
    ("text", "is_yes_or_no"),
    [
        ("猫は、お好きですか。", True),
        ("何よりです。納豆には、何か入れますか。", True),
        ("すだれのある甘味どころに、入ったことはありますか。", True),
        ("お寿司は、何がお好きですか。", False),
        ("栗は、どうやって食べるのがお好きですか。", False),
        ("さばといえば、みそ煮ですか、塩焼きですか。", False),
        ("そうですか。春の楽しみといえば、何でしょう。", False),
    ],
)
def test_a_yes_or_no_question_is_told_from_an_open_one(text, is_yes_or_no):
    assert ends_in_yes_or_no_question(text) is is_yes_or_no


def test_only_a_remark_that_yes_answers_has_the_button(stage):
    page = stage("talk", "すいかに、お塩はかけますか。")
    assert page.is_visible("#answers") and page.is_visible("#go-on")
    page = stage("talk", "夏といえば、何が浮かびますか。")
    assert not page.is_visible("#answers") and page.is_visible("#go-on")


def test_the_question_stays_up_and_not_the_advice_after_it(stage):
    question = "職員さんを呼びますか。"
    advice = "しりとりの答えでしたら、「いいえ」とおっしゃってください。"
    assert said(stage("question", "そうですか。", question, advice)) == question
    assert said(stage("word", "そうですか。", advice)) == advice


def test_the_real_theme_question_stays_beside_the_themes(page, device):
    device.call(device.table.start, StartRequest(activity="shiritori"))
    tap(page, "はい")
    page.wait_for_selector("#theme-choices")
    page.reload()
    page.wait_for_selector("#theme-choices")
    assert "何にしましょうか" in said(page)


@pytest.mark.parametrize("answer", ["はい", "いいえ"])
def test_a_tapped_reply_to_a_remark_lets_play_go_on(page, device, answer):
    device.call(device.table.start, StartRequest(activity="shiritori", theme="food"))
    tap(page, "はい")
    page.wait_for_selector("#wanted")

    def ask_about_cats():
        state = device.table._host.state
        state.phase, state.question = Phase.CHATTING, "猫は、お好きですか。"
        device.table.act(Action(kind="repeat"))

    device.call(ask_about_cats)
    page.wait_for_selector("#go-on")
    page.locator("#answers").get_by_text(answer, exact=True).click()
    expect(page.locator("#hint")).to_be_visible()
    assert device.status().alerts == []


@pytest.mark.parametrize("activity", ["shiritori", "riddles"])
def test_spelt_letters_outlast_a_call_and_a_pause(page, device, activity):
    device.call(device.table.start, StartRequest(activity=activity, theme="food"))
    for name in ("はい", "選んで答える", "文字盤"):
        tap(page, name)
    for letter in "ぬね":
        page.locator("#keys button", has_text=letter).click()
    letters = page.inner_text("#spelled")
    assert letters.endswith("ぬね")

    tap(page, "職員さんを呼ぶ")
    hold(page, "#answer-alert")
    hold(page, "#resume")
    expect(page.locator("#spelled:visible")).to_have_text(letters)

    device.call(device.table.act, Action(kind="pause"))
    hold(page, "#resume")
    expect(page.locator("#spelled:visible")).to_have_text(letters)
