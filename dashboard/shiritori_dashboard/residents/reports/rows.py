"""A period beside the one before, in everyday words and the page's language."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from flask_babel import gettext as _
from flask_babel import ngettext

from shiritori_dashboard.sessions.measures.comparison import Comparison
from shiritori_dashboard.sessions.measures.figures import Figures, Share
from shiritori_dashboard.sessions.measures.trends import Track
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.theme_names import recorded_theme_name

MOST_GATHERINGS = 2
MOST_THEMES = 3
MOST_THEME_LETTERS = 16


class Cell(NamedTuple):
    text: str
    detail: str = ""


class Row(NamedTuple):
    label: Cell
    now: Cell | None
    before: Cell | None


Telling = tuple[Cell, Callable[[Figures], Cell | None]]


def main_rows(comparison: Comparison) -> list[Row]:
    """For the resident's page."""
    return _rows(comparison, [_days_row(), *_measures(comparison), *_how_they_were()])


def all_rows(comparison: Comparison) -> list[Row]:
    return _rows(
        comparison,
        [
            _days_row(),
            (Cell(_("遊んだ内容")), _what_was_played),
            *_measures(comparison),
            (Cell(_("なぞなぞ・ことわざ")), _quizzes),
            (Cell(_("画面に触れて回答")), _tapped),
            *_how_they_were(),
        ],
    )


def track_name(track: Track) -> str:
    kind = str(_(wording.KINDS[track.kind]))
    return kind if track.mode == "gentle" else f"{kind}・{_(wording.MODES[track.mode])}"


def short_theme(name: str) -> str:
    return name if len(name) <= MOST_THEME_LETTERS else name[: MOST_THEME_LETTERS - 1] + "…"


def _rows(comparison: Comparison, tellings: list[Telling]) -> list[Row]:
    """A row with nothing to say of either period is left out."""
    if not (comparison.now.visits or comparison.before.visits):
        return []
    rows = (Row(label, tell(comparison.now), tell(comparison.before)) for label, tell in tellings)
    return [row for row in rows if row.now or row.before]


def _days_row() -> Telling:
    return Cell(_("参加した日")), _days


def _measures(comparison: Comparison) -> Iterator[Telling]:
    for track in comparison.tracks:
        which = _("しりとり・%(way)s", way=track_name(track))
        yield Cell(_("手助け"), which), partial(_help, track)
        yield Cell(_("答えるまでの時間"), which), partial(_answer_time, track)
    names = {**comparison.before.gatherings, **comparison.now.gatherings}
    for theme_id in comparison.gathering_themes[:MOST_GATHERINGS]:
        theme = short_theme(recorded_theme_name(names[theme_id].theme_name))
        yield Cell(_("言葉集め"), theme), partial(_gathered, theme_id)


def _how_they_were() -> list[Telling]:
    return [(Cell(_("ご様子")), _moods), (Cell(_("呼び出しと気がかり")), _told)]


def _counted(counts: Counter[Any], names: Mapping[Any, str]) -> str:
    return str(_("、")).join(
        _("%(what)s%(count)d回", what=_(names[key]), count=count)
        for key, count in counts.most_common()
    )


def _days(period: Figures) -> Cell:
    ways = _counted(period.kinds, wording.KINDS)
    declined = period.declined and _("辞退%(count)d回", count=period.declined)
    days = ngettext("%(num)d日", "%(num)d日", period.days)
    return Cell(days, _("、").join(filter(None, (ways, declined))))


def _what_was_played(period: Figures) -> Cell | None:
    if not period.played:
        return None
    themes = [recorded_theme_name(name) for name, _count in period.themes.most_common(MOST_THEMES)]
    length = _("合わせて%(count)d分。", count=max(1, period.minutes))
    liked = themes and _("お題は%(themes)s。", themes=_("、").join(map(short_theme, themes)))
    return Cell(_counted(period.activities, wording.ACTIVITIES), length + (liked or ""))


def without_hints(share: Share) -> str:
    """Rounding never makes it always, or never, where it wasn't."""
    if share.whole < 10:
        return str(_("%(whole)d回のうち%(part)d回は、ヒントなし", **share._asdict()))
    if share.part == share.whole:
        return str(_("毎回、ヒントなし"))
    if share.in_ten == 10:
        return str(_("ほぼ毎回、ヒントなし"))
    if share.in_ten == 0:
        return str(_("ほぼ毎回、手助けあり"))
    return str(_("%(whole)d回のうち%(part)d回は、ヒントなし", whole=10, part=share.in_ten))


def _help(track: Track, period: Figures) -> Cell | None:
    share = period.play(track).unaided
    if not share.whole:
        return None
    return Cell(without_hints(share), _("%(whole)d回の番のうち%(part)d回", **share._asdict()))


def _answer_time(track: Track, period: Figures) -> Cell | None:
    seconds = period.play(track).answer_seconds
    return None if seconds is None else Cell(_("%(seconds).1f秒くらい", seconds=seconds))


def _gathered(theme_id: str, period: Figures) -> Cell | None:
    if not (minutes := period.gatherings.get(theme_id)):
        return None
    sessions = ngettext("%(num)d回分", "%(num)d回分", len(minutes.counts))
    return Cell(_("1分間に%(count)g語", count=minutes.words), sessions)


def _quizzes(period: Figures) -> Cell | None:
    if not period.quizzes.whole:
        return None
    if not period.quizzes.part:
        return Cell(_("%(count)d問に、手助けを受けて答えた", count=period.quizzes.whole))
    return Cell(_("%(whole)d問に答え、%(part)d問はヒントなし", **period.quizzes._asdict()))


def _tapped(period: Figures) -> Cell | None:
    return Cell(ngettext("%(num)d語", "%(num)d語", period.tapped)) if period.tapped else None


def _moods(period: Figures) -> Cell | None:
    return Cell(_counted(period.moods, wording.MOODS)) if period.moods else None


def _told(period: Figures) -> Cell | None:
    return (
        Cell(_counted(period.told, wording.REASON_NAMES) or _("記録なし"))
        if period.visits
        else None
    )
