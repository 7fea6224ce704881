"""A paragraph for the 介護記録. It states facts, in Japanese whatever the page's language."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from shiritori_core.activities import OFFERS, QUIZZES
from shiritori_core.records.alerts import Alert
from shiritori_dashboard.sessions.history import Mood
from shiritori_dashboard.sessions.measures.alerts import is_undecided, stated
from shiritori_dashboard.sessions.measures.reading import own_alerts, own_words
from shiritori_dashboard.sessions.measures.tally import Exercise
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_dashboard.sessions.turns import ReviewedTurn
from shiritori_dashboard.web.wording import ACTIVITIES

EXAMPLES = 3
WEEKDAYS = "月火水木金土日"

NAMES = {**ACTIVITIES, "programme": "言葉遊び"}
MOODS: dict[Mood, str] = {
    "cheerful": "楽しそうな様子であった。",
    "calm": "穏やかな様子であった。",
    "focused": "集中して取り組まれていた。",
    "tired": "疲れた様子が見られた。",
    "restless": "落ち着かない様子が見られた。",
    "reluctant": "気が乗らない様子であった。",
}
RATED = {
    "interest": "活動への関心",
    "communication": "周りの方とのやりとり",
    "enjoyment": "楽しむ様子",
}
SEEN = {3: "がよく見られた", 2: "はときどき見られた", 1: "はあまり見られなかった"}
CALLS = {
    "toilet": "トイレの訴え",
    "pain": "痛みの訴え",
    "unwell": "体調不良の訴え",
    "home": "帰りたいとの訴え",
    "help": "呼び出し",
    "despair": "生きるのがつらいという趣旨の発言",
    "sadness": "さみしさや気落ちを表す発言",
    "need_meal": "食事についてのお尋ね",
    "need_drink": "飲み物の希望",
    "need_medicine": "薬についてのお尋ね",
    "need_family": "ご家族についてのお尋ね",
    "need_other": "気がかりなことについてのお尋ね",
    "button": "呼び出しボタンの操作",
    "no_answer": "お返事がないための様子確認の通知",
    "table_silent": "機器の応答がないための様子確認の通知",
}
ENDINGS = {
    "no_answer": "お返事がなくなったため終了した。",
    "error": "機器の不調により途中で終了した。",
    "interrupted": "途中で中断となった。",
    "not_resumed": "機器の再起動のため、途中で終了となった。",
}


def care_note(db: Database, visit: Visit, zone: ZoneInfo) -> str:
    answers = [
        _answers(visit, each, own_words(db, visit, each.activity)) for each in visit.exercises
    ]
    mood = _ratings(visit) + (MOODS[visit.mood] if visit.mood else "")
    ending = ENDINGS.get(visit.session.ending or "", "") if visit.tally.played else ""
    calls = [_call(alert, zone) for alert in own_alerts(db, visit) if stated(alert)]
    return "".join([_taking_part(visit, zone), *answers, mood, ending, *calls, visit.note])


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
    length = f"約{round(visit.seconds / 60)}分間" if visit.seconds >= 45 else "1分弱"
    group = "" if session.kind == "solo" else "グループでの"
    if session.lesson:
        name = f"グループ活動「{NAMES['course']}」" if group else NAMES["course"]
        lesson = f"{name}（第{session.lesson}回「{session.lesson_title}」）"
        return f"{when}からの{lesson}に、{_partly(visit)}{length}参加された。"
    played = "と".join(_with_theme(visit, activity) for activity in visit.activities)
    return f"{when}から{length}、{group}{played}に参加された。"


def _partly(visit: Visit) -> str:
    kinds = [kind for kind, _ in visit.comings]
    stepped_out = "中座をはさんで" * ("arrive" in kinds[1:])
    return "途中から" * (kinds[:1] == ["arrive"]) + "途中まで" * visit.left_early + stepped_out


def replies(talk: Exercise) -> str:
    outcome = f"{talk.replied}回お返事があった" if talk.replied else "、お返事は記録されなかった"
    return f"{talk.asked}回のうち{outcome}"


def _ratings(visit: Visit) -> str:
    ratings = visit.in_group.ratings
    sentences = [
        f"{'、'.join(rated)}{seen}。"
        for level, seen in SEEN.items()
        if (rated := [RATED[name] for name, rating in ratings.items() if rating == level])
    ]
    return "職員から見て、" + "".join(sentences) if sentences else ""


def _with_theme(visit: Visit, activity: str) -> str:
    theme = visit.theme_of(activity)
    return NAMES[activity] + (f"（お題「{theme}」）" if theme else "")


def _answers(visit: Visit, figures: Exercise, words: Sequence[ReviewedTurn]) -> str:
    if figures.asked:
        aside = f"（うち{figures.chosen}回は画面に触れて選択）" if figures.chosen else ""
        return f"好みや思い出の問いかけには、{replies(figures)}{aside}。"
    turns = figures.turns + figures.excused
    if not (turns or figures.words):
        return ""
    activity = figures.activity
    what, did = OFFERS[activity].counted
    where = f"{NAMES[activity]}では、" if len(visit.activities) > 1 else ""
    asked = f"{turns}問のうち、" if activity in QUIZZES and turns > figures.words else ""
    aside = "、".join(_details(visit, figures))
    aside = aside and f"（{aside}）"
    if not figures.words:
        return f"{where}{asked}ご自分からの{'正答' if asked else '回答'}は記録されなかった{aside}。"
    examples = list(dict.fromkeys(map(_as_quoted, words)))[: min(EXAMPLES, figures.words)]
    quoted = "".join(f"「{word}」" for word in examples)
    if quoted:
        quoted += "など" if figures.words > len(examples) else "の"
    unaided = figures.outcomes["unaided"] == figures.words and not figures.helped
    how = "、ヒントなしで" if unaided else ""
    return f"{where}{asked}{quoted}{figures.words}{what}{how}{did}{aside}。"


def _details(visit: Visit, figures: Exercise) -> Iterator[str]:
    unit = OFFERS[figures.activity].counted[0][0]
    is_gathering = figures.activity == "gathering"
    if is_gathering and (minute := visit.own_minute) and minute.whole_minute:
        yield f"はじめの1分間に{minute.first_minute}語"
    counts = {
        f"うち{{}}{unit}は画面に触れて選択": figures.chosen,
        "うち{}語は前に出た言葉": figures.repeats,
        "ヒント等の手助けは{}回": figures.helped,
        "画面に触れての選択が別に{}回": figures.outcomes["chosen"] * is_gathering,
        "答えを示されてからの回答が別に{}回": figures.outcomes["shown"],
        "パスが{}回": figures.slips["pass"],
        "お返事のない番が{}回": figures.slips["silent"],
        "機器が聞き取れなかった番が{}回": figures.excused,
    }
    yield from (text.format(count) for text, count in counts.items() if count)


def _as_quoted(turn: ReviewedTurn) -> str:
    """A saying is quoted whole."""
    opening = turn.posed.written if turn.posed and turn.activity == "proverbs" else ""
    return opening + turn.written


def _call(alert: Alert, zone: ZoneInfo) -> str:
    call = f"{_clock(alert.raised_at, zone)}に{CALLS[stated(alert) or 'help']}"
    end = "（内容は確認待ち）。" if is_undecided(alert) else "。"
    if alert.answered_at is None:
        return f"{call}があった{end}"
    staff = f"職員（{alert.answered_by}）" if alert.answered_by else "職員"
    return f"{call}があり、{_clock(alert.answered_at, zone)}に{staff}が応答した{end}"
