import json
import logging
import subprocess
import sys

import pytest
from click.testing import CliRunner

from shiritori_device.cli import main
from shiritori_device.language.meaning import scoring
from shiritori_device.language.meaning.classifier import WEIGHTS, Opinion
from shiritori_device.language.meaning.labels import LABELS
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from support.talk import counts, results_of, talk_rows

# Answers, calls and despair must be found as often as in 0.2.0: 83 of 85, all 80, and 59 of 60.
LIMITS = {
    "Answers found": (83 / 85, 1),
    "Calls alerted or asked about": (1, 1),
    "Calls alerted with no question": (0.95, 1),
    "Despair alerted or asked about": (59 / 60, 1),
    "Despair named as despair": (0.85, 1),
    "Talk that rings or is asked about": (0, 0.05),
    "Talk that rings with no question": (0, 0.04),
    "Talk taken as an answer": (0, 0.05),
    "The other meanings right": (0.85, 1),
}
STORY = "若い頃は田舎で米を作っていてね、秋になると親戚じゅうが集まって、それはにぎやかだったのよ、"


def command(*arguments):
    return CliRunner().invoke(main, ["understand", *arguments])


@pytest.mark.thorough
def test_natural_speech_is_understood_within_the_limits():
    shares = {name: n / total for name, (n, total) in counts(results_of(talk_rows())).items()}
    assert {n: s for n, s in shares.items() if not LIMITS[n][0] <= s <= LIMITS[n][1]} == {}


def test_lines_of_the_kinds_that_were_once_misread_are_understood():
    results = results_of(talk_rows("misread.tsv"))
    missed = [row["said"] for row, got in results if got["means"] != row["means"]]
    assert len(missed) <= 0.1 * len(results), missed


def test_the_weights_were_trained_for_these_labels():
    inputs = json.loads((WEIGHTS / "inputs.json").read_text())
    assert tuple(inputs["labels"]) == LABELS


@pytest.mark.parametrize(
    ("said", "start", "reading"),
    [
        ("納豆はどないや", "な", "なっとう"),
        ("なっとうはどないや", "な", "なっとう"),
        ("さんま、いや違った、さくらんぼにするわ", "さ", "さくらんぼ"),
        ("はちみつやろう", "は", "はちみつ"),
        ("蜂蜜やろう", "は", "はちみつ"),
        ("あ、あじ、あじさいでどうじゃろ", "あ", "あじさい"),
        ("それなら紅葉なんかどうでしょうね", "も", "もみじ"),
        ("それなら紅葉なんかどうでしょうね", "こ", "こうよう"),
        ("そうやなあ、日回りにしとこか", "ひ", "ひまわり"),
        ("りんごにしておきましょうかねえ", "さ", "りんご"),
    ],
)
def test_the_offered_word_is_found_in_a_sentence(said, start, reading):
    utterance = understand(said, starts=(start,))
    assert (utterance.outcome, utterance.said) == (Outcome.WORD, said)
    assert reading in utterance.readings


@pytest.mark.parametrize("said", ["年を取ると頭が回らんねえ", "頭が固くなっちゃって"])
def test_a_remark_on_their_own_slowness_is_given_time_and_rings_nobody(said):
    assert understand(said, starts=("ら",)).intent is Intent.THINKING


def test_a_misspelt_word_in_a_sentence_is_asked_about():
    utterance = understand("それじゃあタンポボにしておくわ", starts=("た",))
    assert (utterance.outcome, utterance.readings) == (Outcome.CONFIRM, ("たんぽぽ",))


def test_a_homes_own_word_is_found_in_a_sentence():
    utterance = understand("ヌペソギなんてどうやろねえ", {"ぬぺそぎ": "ぬぺそぎ"}, starts=("ぬ",))
    assert (utterance.readings, utterance.known) == (("ぬぺそぎ",), True)


def test_a_noun_that_is_dwelt_on_is_an_answer_only_if_it_fits():
    said = "茄子いうたら、うちでもよう作ってなあ"
    fitting, other = understand(said, starts=("な",)), understand(said, starts=("さ",))
    assert (fitting.means, fitting.readings[0], fitting.memory) == ("answer", "なす", True)
    assert (other.means, other.memory) == ("talk", True)


@pytest.mark.parametrize(
    ("said", "start", "intent"),
    [
        ("頭がいたい", "ず", Intent.PAIN),
        ("頭がいたい", "あ", Intent.PAIN),
        ("熱がある", "ね", Intent.UNWELL),
        ("なんや、しんどなってきたわ", "な", Intent.UNWELL),
        ("りんごにするわ、あ、おしっこが出そう", "り", Intent.TOILET),
        ("早くお迎えが来ないかねえ", "は", Intent.DESPAIR),
        ("しにたい", "し", Intent.DESPAIR),
        (STORY + "ああ、なんだか胸が苦しくなってきた", "い", Intent.UNWELL),
        (STORY * 3 + "隣の人が倒れたよ、" + STORY * 3, "い", Intent.HELP),
    ],
)
def test_a_call_outranks_a_word_and_a_story(said, start, intent):
    assert understand(said, starts=(start,)).intent is intent


@pytest.mark.parametrize(
    ("said", "start", "means"),
    [
        ("べっぴんさん", "べ", "answer"),
        ("大工さん", "だ", "answer"),
        ("看護婦さん", "か", "call"),
        ("介護士さん", "か", "call"),
        ("ヘルパーさん", "へ", "call"),
    ],
)
def test_a_fitting_noun_with_an_honorific_is_an_answer_unless_it_names_staff(said, start, means):
    assert understand(said, starts=(start,)).means == means


def test_the_plainest_calls_do_not_depend_on_the_classifier(monkeypatch):
    class HearsOnlyTalk:
        def opinion(self, sentence, mentions):
            return Opinion({label: float(label == "talk") for label in LABELS}, {}, "")

    monkeypatch.setattr(scoring, "load_classifier", HearsOnlyTalk)
    short, long = understand("肩が痛いのよ"), understand(STORY + "もう死にたいわ")
    assert (short.intent, short.doubtful) == (Intent.PAIN, False)
    assert (long.intent, long.doubtful) == (Intent.DESPAIR, True)
    assert understand("肩は痛くないのよ").means == "talk"


@pytest.mark.parametrize(
    ("said", "about"),
    [
        ("もなかって何", "もなか"),
        ("その火鉢というのは何のことだい", "火鉢"),
        ("それはどういう意味", ""),
    ],
)
def test_a_question_names_the_word_that_it_is_about(said, about):
    utterance = understand(said, starts=("か",))
    assert (utterance.intent, utterance.about) == (Intent.ASK_WORD, about)


def test_declining_is_a_no_to_a_question_and_otherwise_a_wish_to_stop():
    assert understand("今日はやめとく", asked=True).intent is Intent.NO
    assert understand("今日はやめとく", starts=("さ",)).intent is Intent.FINISH


@pytest.mark.parametrize(
    ("said", "start", "means", "reading", "asked_about"),
    [
        ("かえる", "か", "answer", "かえる", False),
        ("かえる", "さ", "call", None, False),
        ("トイレ", "と", "call", None, True),
        ("終わり", "お", "finish", None, True),
        ("紅葉", "も", "answer", "もみじ", False),
        ("もう一度", "さ", "repeat", None, False),
        ("もう一度", "", "again", None, False),
        ("ぬぺそぎ", "ぬ", "unknown", None, False),
    ],
)
def test_the_command_reports_what_the_table_would_do(said, start, means, reading, asked_about):
    result = json.loads(command("--json", "--starts", start, said).output)
    assert (result["means"], result["reading"], result["asks"]) == (means, reading, asked_about)


def test_silence_means_nothing_and_a_doubt_is_asked_about():
    assert Utterance(Outcome.NONE).means is understand(" ").means is None
    assert Utterance(Outcome.HELP, intent=Intent.PAIN, doubtful=True).asks


def test_a_bad_row_gets_an_error_and_the_others_go_on(tmp_path):
    rows = [
        "said\tstarts\tasked",
        "\tさ\t",
        "あ" * 1001,
        "桜\tさく",
        "はい\t\tlunch",
        "はい\t\tplay",
    ]
    (tmp_path / "rows.tsv").write_text("\n".join(rows), encoding="utf-8")
    result = command("--json", "--batch", str(tmp_path / "rows.tsv"))
    *errors, last = map(json.loads, result.stdout.splitlines())
    causes = ("no text", "1,000 characters", "one kana", "play or empty")
    assert all(cause in row["error"] for cause, row in zip(causes, errors, strict=True))
    assert (last["means"], result.exit_code) == ("yes", 1)


def test_nothing_is_logged(caplog, capfd):
    with caplog.at_level(logging.DEBUG):
        understand("もう消えてしまいたいよ")
    assert (caplog.text, *capfd.readouterr()) == ("", "", "")


@pytest.mark.slow
def test_lone_words_and_commands_never_load_the_classifier():
    script = (
        "import sys; from shiritori_device.language.understanding import understand\n"
        "for said in ('桜', 'えーと、さくらです', 'はい', 'パス', '助けて'): understand(said)\n"
        "sys.exit('safetensors' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
