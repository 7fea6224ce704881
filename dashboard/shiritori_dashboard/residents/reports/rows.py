"""A period beside the one before, in everyday words and the page's language."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from flask_babel import gettext as _
from flask_babel import ngettext

from shiritori_dashboard.sessions.measures.comparison import Comparison
from shiritori_dashboard.sessions.measures.figures import Answers, Figures
from shiritori_dashboard.sessions.measures.trends import Track
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.theme_names import recorded_theme_name

MOST_GATHERINGS = 2
MOST_THEME_LETTERS = 16
RATE_TURNS = 10  # Slips are also given for so many turns, once there have been as many.


class Cell(NamedTuple):
    text: str
    detail: str = ""


class Row(NamedTuple):
    label: Cell
    now: Cell | None
    before: Cell | None
    minor: bool = False  # of a way of playing, or a theme, that isn't their main one


class _Telling(NamedTuple):
    label: Cell
    tell: Callable[[Figures], Cell | None]
    minor: bool = False


def rows(comparison: Comparison) -> list[Row]:
    """A row with nothing to say of either period is left out."""
    if not (comparison.now.visits or comparison.before.visits):
        return []
    told = (
        Row(label, tell(comparison.now), tell(comparison.before), minor)
        for label, tell, minor in _tellings(comparison)
    )
    return [row for row in told if row.now or row.before]


def track_name(track: Track) -> str:
    kind = str(_(wording.KINDS[track.kind]))
    return kind if track.mode == "gentle" else f"{kind}・{_(wording.MODES[track.mode])}"


def short_theme(name: str) -> str:
    return name if len(name) <= MOST_THEME_LETTERS else name[: MOST_THEME_LETTERS - 1] + "…"


def _tellings(comparison: Comparison) -> Iterator[_Telling]:
    yield _Telling(Cell(_("参加した日")), _days)
    for number, track in enumerate(comparison.tracks):
        way, minor = track_name(track), number > 0
        yield _Telling(Cell(_("しりとり（%(way)s）", way=way)), partial(_chained, track), minor)
        yield _Telling(Cell(_("答えるまで（%(way)s）", way=way)), partial(_time, track), minor)
    yield _Telling(Cell(_("なぞなぞ・ことわざ")), lambda period: _answers(period.quizzes))
    yield _Telling(Cell(_("言葉の練習")), lambda period: _answers(period.practice))
    names = {**comparison.before.gatherings, **comparison.now.gatherings}
    for number, theme_id in enumerate(comparison.gathering_themes[:MOST_GATHERINGS]):
        theme = short_theme(recorded_theme_name(names[theme_id].theme_name))
        label = Cell(_("言葉集め（%(theme)s）", theme=theme))
        yield _Telling(label, partial(_gathered, theme_id), number > 0)
    yield _Telling(Cell(_("つどい")), _lessons)
    yield _Telling(Cell(_("つまずき"), _("（ ）は10回あたり")), _slips)
    yield _Telling(Cell(_("ご様子")), _moods)
    yield _Telling(Cell(_("呼び出しと気がかり")), _told)


def _times(what: str, count: int) -> str:
    return str(_("%(what)s%(count)d回", what=_(what), count=count))


def _counted(counts: Counter[Any], names: Mapping[Any, str]) -> str:
    return str(_("、")).join(_times(names[key], count) for key, count in counts.most_common())


def _days(period: Figures) -> Cell:
    parts = [
        _counted(period.kinds, wording.KINDS),
        period.played and _("合わせて%(count)d分", count=max(1, period.minutes)),
        period.declined and _("辞退%(count)d回", count=period.declined),
    ]
    return Cell(ngettext("%(num)d日", "%(num)d日", period.days), _("、").join(filter(None, parts)))


def _answers(answers: Answers) -> Cell | None:
    if not answers.turns:
        return None
    others = [
        _times(name, answers.outcomes[outcome])
        for outcome, name in wording.OUTCOMES.items()
        if answers.outcomes[outcome] and outcome != "unaided"
    ]
    text = _("%(whole)d回のうち%(part)d回、ヒントなし", whole=answers.turns, part=answers.unaided)
    if answers.repeats:
        text += _("（うち%(count)d回は前に出た言葉）", count=answers.repeats)
    return Cell(text, _("、").join(others))


def _chained(track: Track, period: Figures) -> Cell | None:
    return _answers(period.play(track).answers)


def _time(track: Track, period: Figures) -> Cell | None:
    seconds = period.play(track).answer_seconds
    return None if seconds is None else Cell(_("%(seconds).1f秒くらい", seconds=seconds))


def _gathered(theme_id: str, period: Figures) -> Cell | None:
    if not (minutes := period.gatherings.get(theme_id)):
        return None
    sessions = ngettext("%(num)d回分", "%(num)d回分", len(minutes.counts))
    return Cell(_("1分間に%(count)g語（%(of)s）", count=minutes.words, of=sessions))


def _lessons(period: Figures) -> Cell | None:
    replied, asked = period.replies
    replies = _("問いかけ%(whole)d回のうち%(part)d回、お返事", whole=asked, part=replied)
    ratings = [
        f"{_(label)}：{_counted(period.ratings[name], wording.HOW_OFTEN)}"
        for name, label in wording.RATINGS.items()
        if name in period.ratings
    ]
    told = [text for text in (asked and replies, " ／ ".join(ratings)) if text]
    return Cell(*told) if told else None


def _slips(period: Figures) -> Cell | None:
    turns, slips = period.answers.turns, period.answers.slips
    if not (turns or slips):
        return None
    parts = [
        _times(wording.SLIPS[slip], count) + _rate(count, turns)
        for slip, count in slips.most_common()
    ]
    among = _("すべての遊びの、%(count)d回の番で", count=turns)
    return Cell(_("、").join(parts) or _("記録なし"), among if turns else "")


def _rate(count: int, turns: int) -> str:
    rate = round(RATE_TURNS * count / turns, 1) if turns >= RATE_TURNS else 0
    return f"（{rate}）" if rate else ""


def _moods(period: Figures) -> Cell | None:
    return Cell(_counted(period.moods, wording.MOODS)) if period.moods else None


def _told(period: Figures) -> Cell | None:
    if not period.visits:
        return None
    waiting = period.waiting and _("内容の確認待ち%(count)d件", count=len(period.waiting))
    parts = filter(None, (_counted(period.told, wording.TOLD), waiting))
    return Cell(_("、").join(parts) or _("記録なし"))
