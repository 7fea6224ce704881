"""An answer is read in the light of the question that stands."""

import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from shiritori_device.cli import main
from shiritori_device.commands.understand import understand_row

CASES = Path(__file__).parents[2] / "cases" / "exercises.tsv"


def got(row):
    result = understand_row(row)
    if result["means"] in ("call", "despair"):
        return "call"
    if "count" in result:
        return str(result["count"])
    return result["verdict"] and result["verdict"].replace("another_", "").replace(
        "word", "other"
    ).replace("ending", "other")


def test_the_cases_come_out_as_wanted_and_no_wrong_answer_is_called_right():
    with CASES.open(encoding="utf-8") as file:
        results = [(row, got(row)) for row in csv.DictReader(file, delimiter="\t")]
    allowed = {"other": ("other", None), "open": (None,)}
    missed = [
        (row, each) for row, each in results if each not in allowed.get(row["want"], [row["want"]])
    ]
    assert len(missed) <= 0.05 * len(results), missed
    assert [row for row, each in missed if each == "ok" or row["want"] == "call"] == []


@pytest.mark.parametrize(
    ("activity", "posed", "said", "wanted"),
    [
        ("proverbs", "いぬもあるけば", "棒に当たるだったかね", "ok"),
        ("proverbs", "いぬもあるけば", "ぼうにあたろ", "near"),
        ("proverbs", "いぬもあるけば", "犬も歩けば、犬も歩けば", None),
        ("proverbs", "いそがば", "回るな", "other"),
        ("proverbs", "さるもきから", "落ちるんじゃないの", "ok"),
        ("proverbs", "さるもきから", "落ちる、あ、胸が苦しい", "call"),
        ("proverbs", "ひとのうわさも", "75日", "ok"),
        ("proverbs", "のこりものには", "福があるんよ", "ok"),
        ("proverbs", "はやおきは", "3文の得", "ok"),
        ("proverbs", "きをみて", "森を見る", "other"),
        ("proverbs", "いそがば", "走れ", "other"),
        ("riddles", "だいこん", "だい、だい、なんとか", None),
        ("naming", "ひろし", "正男", "other"),
        ("gathering", "fruit", "柿、いや栗", "1"),
        ("riddles", "すいか", "めろん、じゃなくて、すいか", "ok"),
        ("riddles", "すいか", "すいかじゃない？", "ok"),
        ("riddles", "すいか", "すいかじゃない", None),
        ("riddles", "すいか", "すいかみたいなやつ", None),
        ("riddles", "いぬ", "犬小屋", "other"),
        ("riddles", "いぬ", "犬に噛まれて足が痛い", "call"),
        ("riddles", "いたち", "いたい", "call"),
        ("riddles", "かえる", "帰る", "ok"),
        ("riddles", "といれ", "トイレ", "ok"),
        ("riddles", "といれ", "トイレ、行きたい", "call"),
        ("naming", "ようこ", "ようこちゃんだよ", "ok"),
        ("gathering", "fruit", "りんご、みかん、それからバナナもあるね", "3"),
        ("gathering", "fruit", "りんごみかんぶどう", "3"),
        ("gathering", "vegetables", "えーと、あとは大根、大根ね", "1"),
        ("gathering", "animals", "いぬとかにとかえる", "3"),
        ("gathering", "animals", "ほかに何がいるかな", "0"),
        ("gathering", "animals", "犬、トイレ", "call"),
        ("riddles", "きりん", "はい、キリンだと思いますけど", "ok"),
        ("riddles", "たこ", "足が八本ならタコに決まっとる", "ok"),
        ("riddles", "さくら", "これは梅でしょうね", "other"),
        ("naming", "とまと", "柿かと思ったらトマトだ", "ok"),
        ("naming", "とまと", "トマトかと思ったら違った", None),
        ("riddles", "たぬき", "たぬき、いや違うきつねだ", "other"),
        ("riddles", "とうふ", "豆腐たい", "ok"),
        ("riddles", "うさぎ", "耳が長いんならうさぎだべ", "ok"),
        ("naming", "せんたくき", "せん、せん、何だっけ", None),
        ("naming", "とまと", "よう熟れたトマトやねえ", "ok"),
        ("naming", "つくえ", "机に見えるけどねえ", "ok"),
        ("proverbs", "わたりに", "橋、違う違う船", "ok"),
        ("proverbs", "いちねんのけいは", "元旦にありでしょうが", "ok"),
        ("gathering", "food", "そうですねえ、お味噌汁なんかどうでしょう", "1"),
        ("naming", "らいおん", "虎、ではなくてライオンです", "ok"),
        ("proverbs", "いそがば", "急がば回れと申しますね", "ok"),
        ("proverbs", "みつごのたましい", "百までって母がよく言ってました", "ok"),
        ("proverbs", "わらうかどには", "福来たるですよ", "ok"),
        ("proverbs", "たなから", "ぼたもり", "near"),
        ("gathering", "food", "すいとん。戦争中はそればっかり", "1"),
        ("gathering", "birds", "スズメと鳩くらいしか知らん", "2"),
        ("gathering", "household", "はいせき", "0"),
        ("gathering", "birds", "記事になった時だね", "0"),
    ],
)
def test_an_attempt_is_told_from_what_only_resembles_one(activity, posed, said, wanted):
    assert got({"activity": activity, "posed": posed, "said": said}) == wanted


@pytest.mark.parametrize(
    "said", ["はい", "うん", "ええ", "いいえ", "えーと", "ヒント", "パス", "終わり"]
)
@pytest.mark.parametrize(
    ("activity", "posed"), [("proverbs", "いそがば"), ("riddles", "かめ"), ("gathering", "food")]
)
def test_a_command_means_the_same_whatever_question_stands(activity, posed, said):
    under_a_question = understand_row({"activity": activity, "posed": posed, "said": said})
    assert under_a_question["intent"] == understand_row({"said": said})["intent"] is not None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--activity riddles", "Give posed"),
        ("--posed かめ", "Give posed"),
        ("--activity riddles --posed 亀", "in kana"),
        ("--activity proverbs --posed ねこにこばんの", "No saying"),
        ("--activity gathering --posed cheese", "must be a theme"),
    ],
)
def test_a_question_that_cannot_stand_is_refused(options, cause):
    result = CliRunner().invoke(main, ["understand", *options.split(), "かめ"])
    assert result.exit_code == 1 and cause in result.stderr


@pytest.mark.parametrize(("posed", "said"), [("かめ", "はいせき"), ("かみ", "かみかぜ")])
def test_a_lone_word_is_not_cut_where_it_sounds_like_wrapping(posed, said):
    got = understand_row({"activity": "riddles", "posed": posed, "said": said})
    assert (got["reading"], got["verdict"]) == (said, "another_word")


def test_a_lone_word_is_not_cut_in_gathering_either():
    row = {"said": "はいせき", "activity": "gathering", "posed": "food"}
    assert understand_row(row)["reading"] == "はいせき"


def test_play_names_its_answer_and_gives_the_same_verdicts():
    def play(*lines):
        command = ["play", "--json", "--activity", "riddles", "--theme", "fruit", "--seed", "1"]
        result = CliRunner().invoke(main, command, input="\n".join(["はい", *lines, ""]))
        return [json.loads(line) for line in result.stdout.splitlines()]

    greeting, posed = play()
    assert greeting["answer"] is None
    replies = play("机", posed["answer"])
    assert [reply["verdict"] for reply in replies[2:]] == ["another_word", "ok"]
    assert replies[2]["answer"] == posed["answer"] != replies[3]["answer"]
