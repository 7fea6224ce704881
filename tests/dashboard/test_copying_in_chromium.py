"""However staff reword, correct and copy in two tabs, the copy says what the record says now."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.residents import save_resident
from support.played import A_MORNING, IN_MAY, add_resident, add_session, device, said

expect.set_options(timeout=30_000)

FRESH = (
    "いか",
    "たこ",
    "えび",
    "かに",
    "さば",
    "あじ",
    "ぶり",
    "たい",
    "さけ",
    "ふぐ",
    "はも",
    "こい",
)
MOODS = {"楽しそう": "楽しそうな", "穏やか": "穏やかな", "疲れた様子": "疲れた"}
# Each keeps the sentence's facts, in other words.
REWORDINGS = (
    ("答えられた", "お答えになった"),
    ("という趣旨の発言", "とのお話"),
    ("な様子で", "なご様子で"),
)


def copied(tab):
    tab.get_by_role("button", name="コピーする").click()
    expect(tab.locator(".copy-status")).to_contain_text("コピーしました。")
    return tab.evaluate("navigator.clipboard.readText()")


class Story:
    """The facts as they should stand, which share no code with the record."""

    def __init__(self, db, seed):
        self.db, self.dice, self.fresh = db, Random(seed), iter(FRESH)
        self.words, self.mood, self.despair = ["ごま", "いす", "くり"], None, True
        hana = add_resident(db, consent="given")
        turns = [turn for word in self.words for turn in (device(), said(word))]
        self.session = add_session(db, [hana], turns)
        about = {"session_id": self.session, "resident_id": hana.id, "urgency": "note"}
        save_alert(db, Alert(id="a", reason="despair", raised_at=A_MORNING, **about))
        db["alerts"].update("a", {"review": "confirmed"})

    def reword(self, tab):
        text = tab.input_value("#care-note")
        for rewording in self.dice.sample(REWORDINGS, 2):
            text = text.replace(*rewording)
        tab.fill("#care-note", text)

    def add(self, tab):
        tab.fill("#care-note", tab.input_value("#care-note") + "お茶を飲まれた。")

    def correct(self, tab):
        seat, word = self.dice.randrange(len(self.words)), next(self.fresh)
        tab.locator("summary.turn").nth(seat).click()
        tab.locator(".turns [name=reading]").nth(seat).fill(word)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
        # A page that hadn't seen the last correction of that word is refused.
        if "直しました" in tab.locator("main > .notice").first.inner_text():
            self.words[seat] = word

    def review(self, tab):
        self.despair = not self.despair
        self.db["alerts"].update("a", {"review": "confirmed" if self.despair else "mistaken"})
        if self.dice.random() < 0.5:
            tab.reload()

    def choose_mood(self, tab):
        label = self.dice.choice(list(MOODS))
        if not tab.get_by_label(label).is_checked():
            with tab.expect_response(lambda reply: reply.url.endswith("/mood")) as saved:
                tab.get_by_label(label).click()
            self.mood = self.mood if "mood" in saved.value.json() else label

    def check(self, text):
        assert text.count("参加された") == 1
        assert re.findall("「(..)」", text) == self.words
        assert text.count("生きるのがつらい") == self.despair
        assert re.findall("|".join(MOODS.values()), text) == (
            [MOODS[self.mood]] if self.mood else []
        )


@pytest.mark.parametrize("seed", range(3))
def test_the_copied_paragraph_always_agrees_with_the_turns(page, db, seed):
    story, tabs = Story(db, seed), [page, page.context.new_page()]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for tab in tabs:
        tab.goto(f"/sessions/{story.session}")
    changes = [story.correct, story.review, story.choose_mood] * 2
    for change in story.dice.sample(changes, len(changes)):
        for deed in (story.dice.choice([story.reword, story.reword, story.add]), change):
            deed(story.dice.choice(tabs))
        for tab in story.dice.sample(tabs, story.dice.choice([1, 2])):
            tab.bring_to_front()
            story.check(copied(tab))


def test_rewording_outlives_a_correction_elsewhere_and_the_keyboard_copies_todays_facts(page, db):
    story = Story(db, 0)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/sessions/{story.session}")
    page.fill("#care-note", page.input_value("#care-note").replace("発言", "お話") + "追記。")
    story.correct(page)
    expect(page.locator("#care-note")).to_have_value(re.compile("お話があった。追記。$"))
    story.despair = False
    db["alerts"].update("a", {"review": "mistaken"})
    page.focus("#care-note")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    story.check(page.evaluate("navigator.clipboard.readText()"))


def test_an_open_report_copies_todays_figures_and_nothing_after_a_refusal(page, db):
    hana = add_resident(db)
    add_session(db, [hana], [said()])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/reports/{hana.id}?{IN_MAY}")
    add_session(db, [hana], [said(hint_level=2)])
    assert "2回のうち1回" in copied(page)
    save_resident(db, hana.model_copy(update={"consent": "refused"}))
    page.get_by_role("button", name="コピーする").click()
    expect(page.locator(".copy-status")).to_contain_text("コピーしていません")
