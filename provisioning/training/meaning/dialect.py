"""Restyles a line as an old person might say it, so that no style is a sign of any meaning."""

import re
from random import Random

from shiritori_core.words.analyser import Token, tokens

FILLERS = (
    "あの あのね あのう あのー ええと えーと えー ああ あー あら ねえ なあ うーん まあ まあね その "
    "なんか もう ほんで それで そんで でね だから やっぱり ほら いやあ なんちゅうか こう"
)
# Each word, as it is written and with its part of speech, and what is said for it.
_WORDS = {
    ("私", "代名詞"): "わし おら うち あたし わたし おれ わて わたくし",
    ("僕", "代名詞"): "わし おら おれ おい",
    ("母", "名詞"): "おふくろ 母ちゃん おかあちゃん 母親",
    ("父", "名詞"): "親父 父ちゃん おとっつぁん 父親",
    ("夫", "名詞"): "主人 じいさん うちの人 亭主",
    ("妻", "名詞"): "家内 ばあさん かかあ 女房",
    ("本当", "名詞"): "ほんま ほんと ほんなこつ",
    ("とても", "副詞"): "えろう ぎょうさん ようけ ずいぶん たいそう",
    ("すごく", "形容詞"): "えろう ごっつう ずいぶん たいそう えらい",
    ("めっちゃ", "副詞"): "えろう ごっつう ずいぶん えらい",
    ("ちょっと", "副詞"): "ちいと ちょいと ちっと 少し ちょっこし",
    ("いい", "形容詞"): "ええ よか",
    ("よく", "副詞"): "よう",
    ("けど", "助詞"): "けんど ばってん けども けんども けれども",
    ("てる", "助動詞"): "とる ちょる でる とう",
    ("ない", "助動詞"): "ん へん ねえ ね",
    ("ない", "形容詞"): "ねえ なか あらへん",
    ("だ", "助動詞"): "や じゃ",
    ("だっ", "助動詞"): "やっ じゃっ",
    ("だろう", "助動詞"): "やろ じゃろう だべ ずら",
}
_BECAUSE = "けん けえ さかい で はんで もんで き"
_AFTER_A_PREDICATE = (
    "わ よ ね なあ のう のよ の んよ んや んじゃ んだ んだよ んだわ ねん で ばい とよ たい べ べさ "
    "っちゃ がや さあ わい わね わな がな けん んやわ んじゃわ んだべ んです んですよ んですわ "
    "んですけど んですが んですよね んですの んですわね"
)
_AFTER_A_NOUN = "だ だよ だね や やな やで やわ じゃ じゃのう だべ ばい たい よ ね なのよ だわ"
_ENDING = re.compile("(?:です|でしょう)?[よねなわえぇー]*$")
_PLAIN = dict(zip("きぎしちにびみりい", "くぐすつぬぶむるう", strict=True))
_PAST = dict(
    zip(
        _PLAIN,
        ["いた", "いだ", "した", "った", "んだ", "んだ", "んだ", "った", "った"],
        strict=True,
    )
)


def in_dialect(clause: str, random: Random) -> str:
    said: list[str] = []
    words = [word for word in tokens(clause) if word.written]
    is_blunt = random.random() < 0.7
    for before, word in zip([None, *words], words, strict=False):
        written = word.written
        if is_blunt and before and before.part[0] == "動詞" and written in ("ます", "まし", "ませ"):
            ending = clause.partition(before.written + written)[2]
            if plain := _without_masu(before, written, ending):
                said[-1], written = plain, ""
        elif written in ("た", "ん") and said[-1:] == [""]:
            written = ""
        elif random.random() < 0.6:
            is_because = written == "から" and word.part[1] == "接続助詞"
            others = _BECAUSE if is_because else _WORDS.get((written, word.part[0]), written)
            written = random.choice(others.split() or [written])
        said.append(written)
    return with_another_ending("".join(said), random)


def with_another_ending(clause: str, random: Random) -> str:
    """Only a statement is changed: 痛い may become 痛いんですわ, and 猫ですね 猫やな."""
    words = [word for word in tokens(clause) if word.written]
    ending = ""
    while words and (words[-1].part[1] in ("終助詞", "準体助詞") or words[-1].written == "です"):
        ending = words.pop().written + ending
    if not words or not _ENDING.fullmatch(ending.removeprefix("ん").removeprefix("の")):
        return clause
    stem, last = "".join(word.written for word in words), words[-1]
    if last.part[5].startswith(("終止形", "連体形")) and last.lemma != "だ":
        return stem + random.choice(_AFTER_A_PREDICATE.split())
    if "です" in ending and last.part[0] in ("名詞", "形状詞", "接尾辞"):
        return stem + random.choice(_AFTER_A_NOUN.split())
    return clause


def _without_masu(verb: Token, masu: str, ending: str) -> str | None:
    """行きます is 行く, 食べました 食べた and 見ません 見ない."""
    stem, is_godan = verb.written, verb.part[4].startswith("五段")
    if is_godan and stem[-1] not in _PLAIN:
        return None
    if masu == "ませ":
        return f"{stem}ない" if ending.startswith("ん") and not is_godan else None
    if masu == "まし":
        if not ending.startswith("た"):
            return None
        past = "った" if verb.lemma == "行く" else _PAST.get(stem[-1], "")
        return stem[:-1] + past if is_godan else f"{stem}た"
    if is_godan:
        return stem[:-1] + _PLAIN[stem[-1]]
    return {"し": "する", "き": "くる"}.get(stem, f"{stem}る")
