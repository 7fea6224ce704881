"""What the real table tells its screen."""

import pytest

from shiritori_core.protocol.live import NO_THEME, Action, StartRequest
from shiritori_core.words.themes import builtin_themes
from shiritori_device.screen.api import shown_on_screen
from shiritori_device.screen.furigana import with_furigana
from shiritori_device.table import Table
from shiritori_device.table.captions import LONGEST
from shiritori_device.voice import SilentVoice


@pytest.fixture
async def table(settings, db):
    async with Table(settings, SilentVoice(), timed=False) as running:
        yield running


async def begin(table, **request):
    await table.start(StartRequest(**{"theme": "food", **request}), seed=1)
    await table.reply()
    return await touch(table, "yes")


async def touch(table, kind, **details):
    table.act(Action(kind=kind, **details))
    await table.reply()
    return table.status().session


def written(text):
    return "".join(part if isinstance(part, str) else part[0] for part in text)


def marked(text):
    return "".join(part if isinstance(part, str) else "[{}:{}]".format(*part) for part in text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (["私は、赤い実を食べます。"], "[私:わたし]は、[赤:あか]い[実:み]を[食:た]べます。"),
        ([("紅葉", "こうよう"), "、ですね。"], "[紅葉:こうよう]、ですね。"),
        ([("きなこ餅", "きなこもち"), ("ケーキ", "けーき")], "きなこ[餅:もち]ケーキ"),
        ([("茶の間", "ちゃのま")], "[茶:ちゃ]の[間:ま]"),
        ([("Tシャツ屋", "てぃーしゃつや")], "[Tシャツ屋:てぃーしゃつや]"),
        (["12月27日、<b>冬</b> 🍊です。"], "12月27日、<b>[冬:ふゆ]</b> 🍊です。"),
    ],
)
def test_furigana_stand_over_the_kanji_and_change_no_text(text, expected):
    assert marked(with_furigana(text)) == expected


async def test_the_players_word_comes_first_and_the_captions_are_short_and_whole(table):
    session = await begin(table)
    replies = []
    table.on_reply.append(replies.append)
    for _ in range(6):
        word = session.choices[0]
        session = await touch(table, "word", text=word.reading)
        texts = [written(caption.text) for caption in session.captions]
        assert "".join(texts) == replies[-1].say
        assert all(len(text) <= LONGEST or text.count("。") == 1 for text in texts)
        assert session.captions[0].word == word
        if session.wants == "talk":
            session = await touch(table, "pass")
        assert session.captions[-1].word is None

    own = [word for word in session.chain if not word.by_device]
    look_back = (await touch(table, "finish")).look_back
    assert len(look_back) == 5
    assert set(look_back) <= set(own)
    assert not any(word.picture for word in own if word not in look_back) or all(
        word.picture for word in look_back
    )


async def test_each_hint_is_shown_and_gives_away_no_more_than_was_said(table):
    session = await begin(table)
    assert session.hint is None
    hints = []
    while not (hints and hints[-1].offer):
        asked = await touch(table, "hint")
        assert asked.turn == session.turn
        hints.append(asked.hint)
        if len(hints) == 1:
            clue = shown_on_screen(table.status())["session"]["hint"]["clue"]
            assert written(clue) == written(asked.hint.clue) != marked(clue)
            assert written(clue) not in "".join(written(each.text) for each in asked.captions)
    assert not (hints[0].opening or hints[0].offer)
    assert all(hints[-1].offer.reading.startswith(hint.opening) for hint in hints)
    assert hints[-1].offer.reading in [word.reading for word in (await touch(table, "yes")).chain]


async def test_a_credit_names_the_word_and_who_has_it_and_a_late_one_is_dropped(table):
    first = await begin(table, players=[None] * 3, kind="turns")
    session = await touch(table, "word", text=first.choices[0].reading)
    assert (session.last_answer, session.credited) == (first.choices[0], 0)
    assert (await touch(table, "credit", position=1, prompt=first.prompt)).credited == 0
    assert (await touch(table, "credit", position=2, prompt=session.prompt)).credited == 2

    assert (await touch(table, "pause")).last_answer == first.choices[0]
    assert (await touch(table, "undo")).chain == first.chain


@pytest.mark.parametrize("activity", ["riddles", "proverbs"])
async def test_a_puzzle_stands_alone_and_its_answer_is_shown_when_given(table, activity):
    session = await begin(table, activity=activity)
    posed = written(session.posed)
    assert posed
    assert posed not in "".join(written(caption.text) for caption in session.captions)
    hinted = await touch(table, "hint")
    assert (hinted.posed, hinted.choices) == (session.posed, session.choices)
    assert hinted.hint.opening or hinted.hint.clue
    assert written(hinted.hint.clue) != posed

    passed = await touch(table, "pass")
    assert passed.turn != session.turn
    assert passed.captions[0].word.reading in [word.reading for word in session.choices]


async def test_gathering_shows_the_theme_that_it_chose_and_each_word(table):
    session = await begin(table, activity="gathering", theme=NO_THEME)
    assert session.theme_picture
    assert session.theme_name in "".join(written(caption.text) for caption in session.captions)
    (theme,) = [each for each in builtin_themes().values() if each.name == session.theme_name]
    (word,) = [each for each in session.choices if theme.member(each.reading)]
    assert (await touch(table, "word", text=word.reading)).chain == [word]
