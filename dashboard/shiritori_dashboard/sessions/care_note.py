"""A paragraph for the 介護記録. It states facts, in Japanese whatever the page's language."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from shiritori_core.records.alerts import Alert
from shiritori_dashboard.sessions.history import Mood
from shiritori_dashboard.sessions.measures.visits import Visit

EXAMPLES = 3
WEEKDAYS = "月火水木金土日"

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


def care_note(
    visit: Visit, words: Sequence[str], alerts: Sequence[Alert], zone: ZoneInfo
) -> CareNote:
    session = visit.session
    solo = session.kind == "solo"
    calls = [_call(alert, zone) for alert in alerts]
    ending = ENDINGS.get(session.ending or "", "") if visit.tally.played else ""
    # A group's note may speak of the others.
    note = session.note if solo else ""
    return CareNote(
        _taking_part(visit, zone) + _answers(visit, words), "".join([ending, *calls, note])
    )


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
        return f"{when}、しりとりにお誘いしたが、{outcome}。"
    length = f"約{round(session.seconds / 60)}分間" if session.seconds >= 45 else "1分弱"
    group = "" if session.kind == "solo" else "グループでの"
    themed = session.theme_name and session.theme_id != "none"
    theme = f"（お題「{session.theme_name}」）" if themed else ""
    return f"{when}から{length}、{group}しりとり{theme}に参加された。"


def _answers(visit: Visit, words: Sequence[str]) -> str:
    tally = visit.tally
    if not tally.words:
        return ""
    examples = list(dict.fromkeys(words))[:EXAMPLES]
    quoted = "".join(f"「{word}」" for word in examples)
    if quoted:
        quoted += "など" if tally.words > len(examples) else "の"
    if tally.unaided == tally.words and not tally.helped:
        return f"{quoted}{tally.words}語を、ヒントなしで答えられた。"
    details = []
    if tally.tapped:
        details.append(f"うち{tally.tapped}語は画面に触れて回答")
    if tally.helped:
        details.append(f"ヒント等の手助けは{tally.helped}回")
    aside = f"（{'、'.join(details)}）" if details else ""
    return f"{quoted}{tally.words}語を答えられた{aside}。"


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
