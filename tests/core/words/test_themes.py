from datetime import date

import pytest

from shiritori_core.words.themes import (
    DryKana,
    Theme,
    Word,
    builtin_themes,
    dry_kana,
    find_theme,
    is_unsuitable,
    seasonal_theme,
)


def own_theme(name, *readings):
    return Theme("own", name, "", (), tuple(Word(reading, reading, 4) for reading in readings))


@pytest.mark.parametrize(
    ("theme_id", "readings"),
    [
        ("food", "りんご まぐろ だいこん こおひい かも ぶた おねぎ おりんご しゃけ"),
        ("animals", "ねこ すずめ さんま とんぼ かえる らいおん かき くも"),
        ("plants", "まつ さくら りんご なす きのこ"),
        ("household", "つくえ はし ちゃぶだい といれ めがね"),
        ("places", "えき きょうと ながのけん あめりか うみ"),
        ("nature", "あめ くも ふじさん"),
        ("showa", "ちゃぶだい かみしばい はいきゅう"),
        ("vegetables", "だいこん すいか わらび"),
        ("fish", "たい かれい いか めだか"),
        ("flowers", "ぼたん きく さくら"),
    ],
)
def test_members_are_known_by_sound(theme_id, readings):
    theme = builtin_themes()[theme_id]
    assert [each for each in readings.split() if theme.membership(each) is not True] == []


@pytest.mark.parametrize(
    ("theme_id", "readings"),
    [
        ("food", "つくえ ごりら でんしゃ ひまわり とうきょう うんどう さいふ"),
        ("animals", "りんご つくえ さくら ひこうき"),
        ("plants", "ねこ てれび まぐろ"),
        ("household", "ぱんだ とうきょう ひこうき"),
        ("clothing", "つくえ りんご きつね"),
        ("vehicles", "えんぴつ ねこ だいこん"),
        ("places", "りんご えんぴつ"),
        ("nature", "てれび でんしゃ"),
        ("vegetables", "りんご かれーらいす ねこ"),
        ("fruit", "だいこん すし"),
        ("fish", "すずめ ねこ りんご"),
        ("birds", "まぐろ ねこ"),
        ("flowers", "つくえ すずめ"),
        ("summer", "ゆきだるま"),
        ("winter", "すいかわり"),
    ],
)
def test_words_that_belong_elsewhere_are_off_theme(theme_id, readings):
    theme = builtin_themes()[theme_id]
    assert [each for each in readings.split() if theme.membership(each) is not False] == []


@pytest.mark.parametrize(
    ("theme_id", "reading"),
    [
        ("food", "ぶいやべーす"),  # in no category
        ("food", "しりょう"),  # 飼料 is filed under food, whatever 資料 is
        ("food", "ばいそん"),  # an animal too rare for us to have sorted
        ("household", "けーき"),  # 計器 sounds the same
        ("flowers", "りんご"),  # every plant may flower
        ("nature", "ごりら"),
        ("showa", "つくえ"),
        ("spring", "ゆきだるま"),
        ("summer", "つくえ"),
    ],
)
def test_without_evidence_a_word_gets_the_benefit_of_the_doubt(theme_id, reading):
    assert builtin_themes()[theme_id].membership(reading) is None


def test_a_theme_of_the_staff_knows_its_members_and_excludes_nothing():
    theme = own_theme("喫茶店", "こーひー", "と")
    readings = ("こおひい", "おこーひー", "つくえ", "おと", "")
    assert [theme.membership(each) for each in readings] == [True, True, None, None, None]


def test_themes_are_hashed_by_identity():
    assert len({own_theme("海", "いか"), own_theme("海", "いか")}) == 2


def test_every_name_finds_its_own_theme():
    themes = builtin_themes().values()
    for theme in themes:
        for name in (theme.name, *theme.aliases):
            for phrase in (name, f"じゃあ、{name}がいいです", f"えーと{name}でお願いします"):
                assert find_theme(phrase, themes) is theme, phrase


@pytest.mark.parametrize(
    ("phrase", "theme_id"),
    [
        ("お魚", "fish"),
        ("おはながいいわ", "flowers"),
        ("クダモノ", "fruit"),
        ("ﾌﾙｰﾂ", "fruit"),
        ("鳥の名前", "birds"),
        ("とりのしりとり", "birds"),
        ("どうぶつしりとり", "animals"),
        ("乗り物にしようかな", "vehicles"),
        ("食べ物の中の果物", "fruit"),
        ("春の花", "flowers"),
        ("草花", "plants"),
        ("海の生き物", "fish"),
        ("昔の道具", "showa"),
        ("なつかしいもの", "showa"),
        ("果物じゃなくて動物", "animals"),
        ("魚は苦手だから食べ物", "food"),
        ("果物より野菜", "vegetables"),
        ("果物じゃないの", "fruit"),
        ("魚以外", None),
        ("しりとり", None),
        ("ふつうのしりとりでいい", None),
        ("とりあえずなんでもいい", None),
        ("きぼうはないです", None),
        ("むかしばなし", None),
        ("もうあきた", None),
        ("花火", None),
        ("秋田", None),
        ("宇宙", None),
        ("", None),
    ],
)
def test_a_theme_is_found_in_a_phrase(phrase, theme_id):
    found = find_theme(phrase, builtin_themes().values())
    assert (found and found.id) == theme_id


@pytest.mark.parametrize("name", ["秋の果物", "魚", "相撲(力士)", "ＡＢＣ"])
def test_a_theme_of_the_staff_is_found_beside_the_built_in_ones(name):
    own = own_theme(name, "かき")
    assert find_theme(f"{name}がいい", [*builtin_themes().values(), own]) is own


def test_each_season_has_three_months():
    seasons = [seasonal_theme(date(2026, month, 1)) for month in range(1, 13)]
    assert seasons == ["winter"] * 2 + ["spring"] * 3 + ["summer"] * 3 + ["autumn"] * 3 + ["winter"]


@pytest.mark.parametrize(
    ("written", "reading"),
    [
        ("葬式", "そうしき"),
        ("そうしき", "そうしき"),
        ("", "せんそう"),
        ("糖尿病", "とうにょうびょう"),
        ("餓死", "がし"),
        ("バカ", "ばか"),
        ("ｳﾝｺ", "うんこ"),
        ("トイレ", "といれ"),
        ("終り", "おわり"),
    ],
)
def test_unsuitable_words(written, reading):
    assert is_unsuitable(written, reading)


@pytest.mark.parametrize(
    ("written", "reading"),
    [
        ("はかま", "はかま"),
        ("軍手", "ぐんて"),
        ("いたち", "いたち"),
        ("幸運", "こううん"),
        ("", ""),
    ],
)
def test_words_that_only_look_unsuitable(written, reading):
    assert not is_unsuitable(written, reading)


def test_dry_kana_come_worst_first():
    readings = [
        "さる",
        "つる",
        "ざる",
        "かさ",
        "るす",
        "るびー",
        "すいか",
        "すずめ",
        "すもも",
        "めろん",
    ]
    words = [Word(each, each, 4, playable=each != "るびー") for each in readings]
    assert dry_kana(words) == [
        DryKana("び", ending=1, starting=0),
        DryKana("め", ending=1, starting=0),  # めろん is no answer
        DryKana("も", ending=1, starting=0),
        DryKana("る", ending=3, starting=1),
        DryKana("か", ending=1, starting=1),
        DryKana("さ", ending=1, starting=1),
    ]
    assert dry_kana([]) == []
