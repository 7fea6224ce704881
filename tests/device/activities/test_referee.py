import pytest

from shiritori_core.words import kana
from shiritori_core.words.rules import HouseRules
from shiritori_device.activities.shiritori.referee import judge, lenient_starts


def ruling(*readings, wanted="", used=(), member=None, known=True, **rules):
    judgement = judge(
        readings,
        known=known,
        wanted=wanted,
        used={kana.sound(word) for word in used},
        rules=HouseRules(**rules),
        in_theme=lambda _: member,
    )
    return judgement.next or judgement.verdict


@pytest.mark.parametrize(
    ("reading", "options", "by_default", "by_house_rule"),
    [
        ("こーひー", {"long_vowel": True}, "ひ", "い"),
        ("しちゅー", {"long_vowel": True}, "ゆ", "う"),
        ("でんしゃ", {"whole_mora": True}, "や", "しゃ"),
        ("しちゅー", {"whole_mora": True}, "ゆ", "ちゅ"),
        ("みかん", {"skip_final_n": True}, "ends_in_n", "か"),
        ("すぷーん", {"skip_final_n": True}, "ends_in_n", "ぷ"),
        ("きしゃ", {"length": 3}, "や", "wrong_length"),
        ("らっぱ", {"length": 2}, "ぱ", "ぱ"),
        ("らっぱ", {"length": 2, "exact_length": True}, "ぱ", "wrong_length"),
        ("こーひー", {"length": 4, "exact_length": True}, "ひ", "ひ"),
    ],
)
def test_house_rules(reading, options, by_default, by_house_rule):
    assert (ruling(reading), ruling(reading, **options)) == (by_default, by_house_rule)


def test_either_voicing_will_do_only_by_house_rule():
    assert ruling("ばなな", wanted="ぱ") == "wrong_start"
    assert ruling("ばなな", wanted="ぱ", either_voicing=True) == "な"


def test_the_first_fault_in_order_is_the_verdict():
    faults = {"known": False, "wanted": "あ", "used": ["みかん"], "skip_final_n": False}
    faults |= {"length": 5, "member": False}
    verdicts = []
    for mended in [{}, {"known": True}, {"wanted": "み"}, {"used": []}, {"skip_final_n": True}]:
        faults |= mended
        verdicts.append(ruling("みかん", **faults))
    assert verdicts == ["unknown_word", "wrong_start", "repeated", "ends_in_n", "wrong_length"]
    assert ruling("みかん", **faults | {"length": 3}) == "off_theme"


def test_words_that_sound_the_same_are_the_same():
    assert ruling("こおり", used=["こうり"]) == "repeated"


def test_the_reading_that_gets_furthest_is_taken():
    assert ruling("ぎんなん", "いちょう") == "う"
    assert ruling("ぎんなん", "いちょう", wanted="ぎ") == "ends_in_n"


@pytest.mark.parametrize(
    ("previous", "starts"),
    [
        ("こーひー", "ひ い び ぴ"),
        ("でんしゃ", "や しゃ じゃ"),
        ("りんご", "ご こ"),
        ("くつ", "つ"),
        ("ぶどう", "う"),
        ("みかん", ""),
    ],
)
def test_gentle_play_takes_the_other_customs(previous, starts):
    assert lenient_starts(previous, HouseRules()) == tuple(starts.split())
