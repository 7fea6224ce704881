"""A paragraph for a plan's evaluation. It states facts, and is always in Japanese."""

from collections.abc import Iterator
from datetime import date

from shiritori_dashboard.residents.reports.rows import MOST_GATHERINGS, short_theme
from shiritori_dashboard.sessions.care_note import CALLS
from shiritori_dashboard.sessions.measures.comparison import Comparison, Way
from shiritori_dashboard.sessions.measures.figures import Figures, Share
from shiritori_dashboard.sessions.measures.trends import Measure, Track
from shiritori_dashboard.web.wording import ACTIVITIES, MODES, MOODS

WAYS = {"solo": "ひとりでのしりとり", "turns": "順番に答えるしりとり"}
CHANGES: dict[tuple[Measure, Way], str] = {
    ("support", "more"): "ヒントや言葉選びによる手助けが増えた",
    ("support", "less"): "ヒントや言葉選びによる手助けが減った",
    ("answer_seconds", "more"): "答えるまでの時間が長くなった",
    ("answer_seconds", "less"): "答えるまでの時間が短くなった",
}
EARLIER = "（前の期間は"  # and 同 from then on
RUNS = {"support": "手助けが多い", "answer_seconds": "答えるまでの時間が長い"}
TOLD = {**CALLS, "no_answer": "お返事がないための様子確認"}


def paragraph(comparison: Comparison) -> str:
    now = comparison.now
    sentences = list(_taking_part(comparison))
    for kind in WAYS:
        # Of the mode that they played most.
        if track := next((track for track in now.tracks if track.kind == kind), None):
            sentences += [*_chained(comparison, track), *_runs(comparison, kind)]
    if set(comparison.ways.values()) == {"same"} and not comparison.flags:
        sentences.append("手助けの多さと答えるまでの時間に、大きな変化はない")
    sentences += [*_exercises(comparison), *_how_they_were(now)]
    text = "".join(f"{sentence}。" for sentence in sentences)
    opening, first, rest = text.partition(EARLIER)
    return opening + first + rest.replace(EARLIER, "（同")


def _day(day: date, *, with_year: bool = False) -> str:
    return f"{day.year}年" * with_year + f"{day.month}月{day.day}日"


def _earlier(text: str | None) -> str:
    return f"{EARLIER}{text}）" if text else ""


def _taking_part(comparison: Comparison) -> Iterator[str]:
    now, before, began = comparison.now, comparison.before, comparison.began
    first, last = now.period.first, min(now.period.last, comparison.today)
    span = f"{_day(first, with_year=True)}から{_day(last, with_year=last.year != first.year)}までに"
    since = f"{_day(began)}からの" if began and before.period.holds(began) else ""
    earlier = _earlier(f"{since}{before.days}日" if before.days else None)
    if now.days:
        played = "・".join(ACTIVITIES[activity] for activity, _ in now.activities.most_common())
        in_groups = len(now.played) - now.kinds["solo"]
        only_groups = in_groups == len(now.played)
        yield f"{span}、{'グループでの' * only_groups}{played}に{now.days}日参加された{earlier}"
        if in_groups and not only_groups:
            yield f"グループでの参加は{in_groups}回であった"
    else:
        yield f"{span}、言葉遊びへの参加はなかった{earlier}"
    if now.declined:
        yield f"お誘いを辞退されたことが{now.declined}回あった"


def _how_often(share: Share) -> str:
    if share.whole < 10:
        return f"{share.whole}回のうち{share.part}回"
    if share.in_ten == 10:
        return "毎回" if share.part == share.whole else "ほぼ毎回"
    return "10回のうち1回未満" if share.part and not share.in_ten else f"10回のうち{share.in_ten}回"


def _chained(comparison: Comparison, track: Track) -> Iterator[str]:
    now, before = comparison.now.play(track), comparison.before.play(track)
    way = WAYS[track.kind] + ("" if track.mode == "gentle" else f"（{MODES[track.mode]}）")
    then = _how_often(before.unaided) if before.visits else None
    if (
        then
        and min(now.unaided.whole, before.unaided.whole) >= 10
        and now.unaided.in_ten in range(1, 10)
    ):
        then = then.removeprefix("10回のうち")
    if now.unaided.part:
        yield f"{way}では、{_how_often(now.unaided)}、ヒントなしで答えられた{_earlier(then)}"
    else:
        earlier = _earlier(f"{then}、ヒントなし" if before.unaided.part else None)
        yield f"{way}には、ヒント等の手助けを受けて取り組まれた{earlier}"
    if now.answer_seconds is not None:
        earlier = _earlier(None if before.answer_seconds is None else f"{before.answer_seconds}秒")
        yield f"答えるまでの時間は約{now.answer_seconds}秒であった{earlier}"
    ways = {measure: way for (on, measure), way in comparison.ways.items() if on == track}
    if changes := [text for (measure, way), text in CHANGES.items() if ways[measure] == way]:
        yield "前の期間と比べて、" + "。また、".join(changes)


def _runs(comparison: Comparison, kind: str) -> Iterator[str]:
    for flag in comparison.flags:
        if flag.kind == kind and comparison.now.period.holds(flag.last_day):
            yield f"{_day(flag.last_day)}まで、ふだんより{RUNS[flag.measure]}回が{flag.run}回続いた"


def _exercises(comparison: Comparison) -> Iterator[str]:
    now, before = comparison.now, comparison.before
    for theme_id in comparison.gathering_themes[:MOST_GATHERINGS]:
        if minutes := now.gatherings.get(theme_id):
            then = before.gatherings.get(theme_id)
            earlier = _earlier(f"{then.words:g}語" if then else None)
            name = f"言葉集め（お題「{short_theme(minutes.theme_name)}」）"
            yield f"{name}では、1分間に{minutes.words:g}語を挙げられた{earlier}"
    if now.tapped:
        yield f"{now.tapped}語は、画面に触れて答えられた"
    if now.often_misheard:
        yield "なお、機器が声を聞き取れないことが多かった"


def _how_they_were(now: Figures) -> Iterator[str]:
    if now.moods:
        moods = "、".join(
            f"「{MOODS[mood]}」が{count}回" for mood, count in now.moods.most_common()
        )
        yield f"職員から見たご様子は、{moods}であった"
    if now.told:
        told = "、".join(f"{TOLD[reason]}が{count}回" for reason, count in now.told.most_common())
        yield f"活動中に、{told}あった"
