"""おまかせ and the host, over many days."""

from collections import Counter
from itertools import pairwise

import pytest

from shiritori_core.records.preferences import play_defaults
from shiritori_core.records.residents import Resident, save_resident
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import History, Phase, Played, Player
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from support.simulation import Game
from support.visits import always_passing, answering, visit_daily

PROGRAMME = {"programme": True, "activity": "proverbs", "next_activity": "shiritori"}
HARDER = Utterance(Outcome.COMMAND, intent=Intent.HARDER)


@pytest.fixture
def daily(settings, db, monkeypatch):
    def visits(resident, days, lines, *, who=None, **request):
        hana = save_resident(db, Resident(name="髙橋 ハナ", **who or {}))
        return visit_daily(settings, db, monkeypatch, hana.id, resident, days, lines, **request)

    return visits


def answer(game, **how):
    if game.phase is not Phase.LISTENING:
        return game.type("はい")
    word = getattr(game.state.play, "puzzle", None)
    word = word.answer if word else game.activity.choices(game.state, game.world)[-1]
    return game.send(utterance=Utterance(Outcome.WORD, (word.reading,)), via="touch", **how)


async def test_twenty_days_repeat_no_puzzle_and_never_open_alike(daily):
    visits = await daily(answering(0.8), 20, 14, activity="programme", theme="food")
    for day, visit in enumerate(visits):
        lately = {reading for each in visits[max(day - 14, 0) : day] for reading in each.posed}
        assert not lately & set(visit.posed)
    warm_ups = [visit.replies[0].activity for visit in visits]
    assert set(warm_ups) == {"riddles", "proverbs", "gathering"}
    assert all(before != after for before, after in pairwise(warm_ups))
    assert all(a.replies[0].say != b.replies[0].say for a, b in pairwise(visits))
    assert any("この前" in visit.replies[0].say for visit in visits)


@pytest.mark.parametrize("resident", [answering(0.8), always_passing], ids=["answers", "passes"])
async def test_five_days_of_food_vary_their_words_and_their_kana(daily, resident):
    visits = await daily(resident, 5, 26, theme="food")
    words = [word for visit in visits for word in visit.table_words]
    assert len(words) > 80 and 1 - len(set(words)) / len(words) <= 0.15
    for handed in (visit.kana_handed_over for visit in visits):
        assert all(max(Counter(handed[n : n + 10]).values()) <= 2 for n in range(len(handed)))


async def test_most_hints_at_the_gentlest_level_have_a_picture(daily):
    visits = await daily(answering(0.1), 5, 40, theme="food", who={"fixed_level": 1})
    hinted = [word for visit in visits for word in visit.hinted.values()]
    assert len(hinted) > 40 and sum(bool(word.picture) for word in hinted) >= 0.8 * len(hinted)


async def test_a_fixture_comes_round_each_week_on_its_own_theme(daily):
    who = {"gathering_theme": "birds"}
    visits = await daily(answering(1), 15, 1, activity="programme", theme="food", who=who)
    assert [day for day, visit in enumerate(visits) if "鳥" in visit.replies[1].say[:30]] == [
        0,
        7,
        14,
    ]


def test_a_new_home_starts_with_the_programme(db):
    assert play_defaults(db).activity == "programme"


@pytest.mark.parametrize("warm_up", ["riddles", "proverbs", "gathering"])
@pytest.mark.parametrize("seconds", [5, 70])
def test_shiritori_gets_at_least_half_of_the_time(warm_up, seconds):
    game = Game(theme="animals", **PROGRAMME | {"activity": warm_up}).type("はい")
    while game.phase is not Phase.FINISHED:
        answer(game, after=seconds)
    assert game.state.activity == "shiritori" and game.state.ending == "time"
    assert 0 < game.state.warm_up_seconds <= game.state.elapsed / 2


def test_with_no_theme_it_asks_for_one_only_after_the_warm_up():
    game = Game(theme=None, **PROGRAMME).type("はい")
    while game.state.activity == "proverbs":
        answer(game)
    assert game.phase is Phase.CHOOSING_THEME


def played(seed, turns=30, **setup):
    game, texts = Game(seed, "food", minutes=60, **setup).type("はい"), []
    for _ in range(turns):
        texts.append(answer(game).text)
    return game, texts


def remarks_in(game, texts):
    lines = [line for remark in game.world.remarks.values() for line in remark]
    answers = [text for text in texts if "『" in text or text.endswith("か。")]
    return [turn for turn, text in enumerate(answers) if any(line in text for line in lines)]


@pytest.mark.parametrize("seed", range(3))
def test_it_remarks_at_most_every_third_turn_and_not_to_someone_it_upsets(seed):
    turns = remarks_in(*played(seed))
    assert turns and all(after - before >= 3 for before, after in pairwise(turns))
    upset = (Player(hears_remarks=False, asked_about_past=False),)
    assert remarks_in(*played(seed, players=upset, programme=True)) == []


def chatting():
    game = Game(1, "food", programme=True, minutes=60).type("はい")
    while game.phase is not Phase.CHATTING:
        answer(game)
    return game


@pytest.mark.parametrize(
    "then",
    [
        lambda game: game.speak(Utterance(Outcome.NONE, text="よく食べたよ", memory=True)),
        lambda game: game.type("いいえ"),
        lambda game: game.type("干し柿"),
        lambda game: game.silence(),
        lambda game: game.type("トイレに行きたい").send(Cue.RESUME),
        lambda game: game.send(Cue.RESTART),
    ],
)
def test_after_a_question_about_their_word_the_table_takes_its_own_turn(then):
    game = chatting()
    length = len(game.shiritori.chain)
    assert then(game).phase is Phase.LISTENING
    assert [word.by_device for word in game.shiritori.chain[length:]] == [True]


def test_someone_keeping_up_hears_each_word_once_and_the_theme_is_brought_up_once():
    game = Game(2, "food").type("はい")
    answer(answer(game))
    for _ in range(8):
        assert f"{answer(game).shiritori.chain[-1].written}の『" not in game.text
    game, texts = Game(2, "fruit").type("はい"), []
    for _ in range(15):
        texts.append(game.type("パス").text + answer(game).text)
    assert sum("お題" in text or "果物から" in text for text in texts) == 1


def test_a_sharp_player_is_offered_three_kana_words_until_they_get_in_the_way():
    game, texts = played(0, turns=8)
    assert sum("難しくして" in text for text in texts) == 1
    assert "三文字" in game.speak(HARDER).text and game.state.rules.length == 3
    assert game.type("パス").state.rules.length is None


def test_the_close_tells_the_length_and_a_true_best():
    def goodbye(best):
        game, _ = played(0, turns=3, history=History(longest_chain=best))
        return game.type("今日はここまで").text

    length = len(played(0, turns=3)[0].shiritori.chain)
    assert f"{length}個" in goodbye(0) and "いちばん" not in goodbye(0) + goodbye(length)
    assert "いちばん" in goodbye(length - 1)


@pytest.mark.parametrize(("earlier", "kin"), [("柿", "渋柿"), ("桃の花", "梅の花")])
def test_it_plays_no_near_twin_of_a_word_in_the_game(earlier, kin):
    for seed in range(15):
        game = Game(seed, "plants").type("はい")
        (twin,) = [word for word in game.world.themes["plants"].words if word.written == kin]
        game.arrange(chain=(Played(earlier, "ん", by_device=True),), wanted=twin.reading[0])
        assert game.type("パス").said.word != twin.reading


@pytest.mark.parametrize("seed", range(10))
def test_the_choices_stay_put_and_in_the_theme(seed):
    game = Game(seed, "fruit").type("はい")
    for _ in range(5):
        before = game.activity.choices(game.state, game.world)
        assert game.type("わからない").activity.choices(game.state, game.world) == before
        assert answer(game).said.verdict == "ok"
