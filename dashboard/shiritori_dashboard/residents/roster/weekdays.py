"""利用曜日 as homes write it, in a cell or as a mark under each weekday."""

import re
from collections.abc import Mapping
from unicodedata import normalize

from shiritori_core.records.residents import WEEK, Weekday

Days = tuple[Weekday, ...]

KANJI = "月火水木金土日"
_ENGLISH = (
    "mon(?:days?)?|tue(?:s(?:days?)?)?|wed(?:s|nesdays?)?|thu(?:rs?(?:days?)?)?"
    "|fri(?:days?)?|sat(?:urdays?)?|sun(?:days?)?"
)
_DAY = rf"[{KANJI}](?:曜日?)?|(?<![a-z])(?:{_ENGLISH})(?![a-z])"
_SPANS = {
    "毎日|^全日$|連日|全曜日|すべて|全て|週7[回日]?|daily|every ?day": KANJI,
    "平日|weekdays": KANJI[:5],
    "週末|weekends?": KANJI[5:],
}
_TIME = r"\d\d?(?::\d\d|時半?)"
_HOURS = rf"午[前後]|[半終全1]日|(?<![a-z])[ap]m(?![a-z])|{_TIME}(?:[-~]{_TIME})?"
_TIMES = r"に?[\d一二三四五六](?:[-~]\d)?"
_HOLIDAYS = "(?:祝祭?日?|祭日)"
_NOT_WEEKLY = re.compile(
    rf"隔[週日]|第[\d一二三四五]|[奇偶]数週|毎?月{_TIMES}[回度]|週間?に1|不定期|biweekly"
)
_SO_MANY_A_WEEK = re.compile(rf"週{_TIMES}")
# None of these names a weekday, though many hold 月 or 日.
_ASIDE = re.compile(
    rf"毎?週{_TIMES}[回日度]?|毎週|{_HOURS}|{_HOLIDAYS}"
    r"|(?:入浴|送迎)(?:あり|なし|[有無])?|利用|のみ|まで|および|及び|\b(?:and|every|only)\b"
)
_BUT = "[をは]?(?:以外|除く|除き|休み)の?"
# Only where it is plain where the days end and the exceptions begin: not in 月水金 祝日除く.
_EXCEPT = re.compile(
    rf"\(([^()]*?){_BUT}\)|except([^()]*)"
    rf"|^((?:土[・と]?)?日(?:曜日?)?[・と]?{_HOLIDAYS}|(?:(?:{_DAY})[・と]?){{1,2}}){_BUT}"
)
_BETWEEN = r"[\s・·,、。./&+;:|と()\[\]【】]"
_TICK = re.compile(
    rf"[○〇◯●◎](?:\D.*)?|[⚪⭕△✓✔☑✅■レ√ov1有]|あり|利用|通所|入浴|true|y|yes|{_HOURS}"
)
_NO_TICK = re.compile(r"[×✕✖✗☓❌□☐/・0無休]?|休み|false|n|no")


def weekday_named(text: str) -> Weekday | None:
    """By a heading such as 月, (月), 月曜日 or Mon."""
    found = re.fullmatch(rf"\W*({_DAY})\W*", _plain(text))
    return _weekday(found[1]) if found else None


def parse_days(text: str) -> Days:
    """Those of every week. Empty unless all is understood."""
    text = _plain(text)
    if not_weekly := _NOT_WEEKLY.search(text):
        # In 月・水、第2土曜 it is said of what follows, but in 月・水（隔週） of what went before.
        leads = re.search(_DAY, text[not_weekly.end() :]) and "(" not in text[: not_weekly.start()]
        text = text[: not_weekly.start()] if leads else ""
    try:
        if but := _EXCEPT.search(text):
            rest = _listed(f"{text[: but.start()]} {text[but.end() :]}")
            found = (rest or set(WEEK)) - _listed("".join(filter(None, but.groups())))
        else:
            found = _listed(text)
    except ValueError:
        return ()
    return tuple(day for day in WEEK if day in found)


def is_not_weekly(text: str) -> bool:
    return _NOT_WEEKLY.search(_plain(text)) is not None


def says_how_often(text: str) -> bool:
    return is_not_weekly(text) or _SO_MANY_A_WEEK.search(_plain(text)) is not None


def marked_days(marks: Mapping[Weekday, str]) -> str:
    """As one cell would say it. A mark that isn't understood is quoted, and so can't be parsed."""
    ticked = {day for day, mark in marks.items() if _is_tick(day, _plain(mark))}
    # An x is a tick in English, and its opposite beside a ○.
    weekly = [
        KANJI[WEEK.index(day)] + ("" if day in ticked else f"={mark}")
        for day, mark in marks.items()
        if not (_NO_TICK.fullmatch(_plain(mark)) or (ticked and _plain(mark) == "x"))
        if not is_not_weekly(mark)
    ]
    others = [
        f"{mark.strip('○〇◯●◎()（） ')}{KANJI[WEEK.index(day)]}曜"
        for day, mark in marks.items()
        if is_not_weekly(mark)
    ]
    return "・".join(weekly + others)


def _is_tick(day: Weekday, mark: str) -> bool:
    return bool(_TICK.fullmatch(mark)) or weekday_named(mark) == day


def _plain(text: str) -> str:
    text = normalize("NFKC", text).lower().strip().replace("\ufe0f", "").replace("\ufe0e", "")
    text = re.sub(r"\s*(?:[〜~→]|から|\b(?:to|through|thru)\b)\s*", "~", text)
    return re.sub(r"\s*[-‐‑–—―−ー]\s*", "-", text)


def _weekday(name: str) -> Weekday:
    return WEEK[KANJI.index(name[0])] if name[0] in KANJI else next(d for d in WEEK if d in name)


def _listed(text: str) -> set[Weekday]:
    for span, kanji in _SPANS.items():
        text = re.sub(span, f" {'・'.join(kanji)} ", text)
    text = re.sub(r"[()]", "", _ASIDE.sub(" ", text).replace(")(", " "))
    run = rf"(?:{_DAY})(?:\.?[-~](?:{_DAY}))*"
    if re.sub(f"{run}|{_BETWEEN}", "", text):
        raise ValueError(text)
    found: set[Weekday] = set()
    for each in re.findall(run, text):
        days = [_weekday(name) for name in re.findall(_DAY, each)]
        if len(days) == 2:  # 月-金 is a span, which may pass Sunday, but 月-水-金 is a list
            first, last = map(WEEK.index, days)
            days = [WEEK[(first + step) % 7] for step in range((last - first) % 7 + 1)]
        found.update(days)
    return found
