"""A paragraph for the 介護記録. It states facts, in Japanese whatever the page's language."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from shiritori_core.records.alerts import Alert
from shiritori_dashboard.sessions.history import Mood, ReviewedTurn
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_dashboard.sessions.reading import own_alerts, own_words
from shiritori_dashboard.web.wording import ACTIVITIES

EXAMPLES = 3
WEEKDAYS = "月火水木金土日"

NAMES = {**ACTIVITIES, "programme": "言葉遊び"}
# What is counted, with its particle, and what the resident did.
ANSWERED = {
    "shiritori": ("語を", "答えられた"),
    "riddles": ("問に", "答えられた"),
    "proverbs": ("句の続きを", "答えられた"),
    "gathering": ("語を", "挙げられた"),
}
MOODS: dict[Mood, str] = {
    "cheerful": "楽しそうな様子であった。",
    "calm": "穏やかな様子であった。",
    "focused": "集中して取り組まれていた。",
    "tired": "疲れた様子が見られた。",
    "restless": "落ち着かない様子が見られた。",
    "reluctant": "気が乗らない様子であった。",
}
CALLS = {
    "toilet": "トイレの訴え",
    "pain": "痛みの訴え",
    "unwell": "体調不良の訴え",
    "home": "帰りたいとの訴え",
    "help": "職員を呼ぶ声",
    "despair": "生きるのがつらいという趣旨の発言",
    "sadness": "さみしさや気落ちを表す発言",
    "need_meal": "食事についてのお尋ね",
    "need_drink": "飲み物の希望",
    "need_medicine": "薬についてのお尋ね",
    "need_family": "ご家族についてのお尋ね",
    "need_other": "気がかりなことについてのお尋ね",
}
ENDINGS = {
    "no_answer": "お返事がなくなったため終了した。",
    "error": "機器の不調により途中で終了した。",
    "interrupted": "途中で中断となった。",
    "not_resumed": "機器の再起動のため、途中で終了となった。",
}


class CareNote(NamedTuple):
    """The sentence on how the resident seemed goes between the two parts."""

    opening: str
    closing: str


def care_note(db: Database, visit: Visit, zone: ZoneInfo) -> CareNote:
    session = visit.session
    answers = [_answers(visit, each, own_words(db, visit, each)) for each in visit.activities]
    calls = [_call(alert, zone) for alert in own_alerts(db, visit)]
    ending = ENDINGS.get(session.ending or "", "") if visit.tally.played else ""
    opening = "".join([_taking_part(visit, zone), *answers])
    return CareNote(opening, "".join([ending, *calls, visit.note]))


def named_paragraph(db: Database, visit: Visit, zone: ZoneInfo, name: str | None, mark: str) -> str:
    """A group's are much alike, so each says whose it is. `mark` tells namesakes apart."""
    opening, closing = care_note(db, visit, zone)
    whose = f"{name}様{mark}：" if name else ""
    return f"{whose}{opening}{MOODS[visit.mood] if visit.mood else ''}{closing}"


def _clock(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.hour}:{local.minute:02}"


def _taking_part(visit: Visit, zone: ZoneInfo) -> str:
    session, day = visit.session, visit.session.day
    when = (
        f"{day.month}月{day.day}日（{WEEKDAYS[day.weekday()]}）{_clock(session.started_at, zone)}"
    )
    if not visit.tally.played:
        outcome = "辞退された" if session.ending == "declined" else "開始には至らなかった"
        return f"{when}、{NAMES[session.activity]}にお誘いしたが、{outcome}。"
    length = f"約{round(session.seconds / 60)}分間" if session.seconds >= 45 else "1分弱"
    group = "" if session.kind == "solo" else "グループでの"
    played = "と".join(_with_theme(visit, activity) for activity in visit.activities)
    return f"{when}から{length}、{group}{played}に参加された。"


def _with_theme(visit: Visit, activity: str) -> str:
    theme = visit.theme_of(activity)
    return NAMES[activity] + (f"（お題「{theme}」）" if theme else "")


def _answers(visit: Visit, activity: str, words: Sequence[ReviewedTurn]) -> str:
    figures = visit.exercise(activity) or visit.tally
    if not figures.words:
        return ""
    where = f"{NAMES[activity]}では、" if len(visit.activities) > 1 else ""
    examples = list(dict.fromkeys(map(_as_quoted, words)))[: min(EXAMPLES, figures.words)]
    quoted = "".join(f"「{word}」" for word in examples)
    if quoted:
        quoted += "など" if figures.words > len(examples) else "の"
    what, did = ANSWERED[activity]
    unaided = figures.unaided == figures.words and not figures.helped
    details = []
    if activity == "gathering" and (minute := visit.own_minute):
        whole = f"はじめの1分間に{minute.first_minute}語"
        details.append(whole if minute.whole_minute else "1分たたずに終了")
    if figures.tapped:
        details.append(f"うち{figures.tapped}{what[0]}は画面に触れて回答")
    if figures.helped:
        details.append(f"ヒント等の手助けは{figures.helped}回")
    aside = f"（{'、'.join(details)}）" if details else ""
    return f"{where}{quoted}{figures.words}{what}{'、ヒントなしで' * unaided}{did}{aside}。"


def _as_quoted(turn: ReviewedTurn) -> str:
    """A saying is quoted whole."""
    opening = turn.posed.heard if turn.posed and turn.recorded.activity == "proverbs" else None
    return (opening or "") + turn.written


def _call(alert: Alert, zone: ZoneInfo) -> str:
    raised = _clock(alert.raised_at, zone)
    if alert.reason == "no_answer":
        call = f"{raised}に機器から様子確認の通知"
    else:
        call = f"{raised}に{CALLS[alert.reason]}"
    if alert.answered_at is None:
        return f"{call}があった。"
    staff = f"職員（{alert.answered_by}）" if alert.answered_by else "職員"
    return f"{call}があり、{_clock(alert.answered_at, zone)}に{staff}が応答した。"
