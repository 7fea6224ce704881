"""A paragraph for a plan's evaluation. It states facts, and is always in Japanese."""

from collections.abc import Iterator
from datetime import date

from shiritori_dashboard.sessions.care_note import CALLS, RATED, replies
from shiritori_dashboard.sessions.measures.comparison import Comparison, Way
from shiritori_dashboard.sessions.measures.figures import Figures
from shiritori_dashboard.sessions.measures.tally import Exercise
from shiritori_dashboard.sessions.measures.trends import Measure
from shiritori_dashboard.sessions.measures.visits import Track
from shiritori_dashboard.web.wording import ACTIVITIES, MODES, MOODS, QUIZ_ROWS

WAYS = {"solo": "ひとりでのしりとり", "turns": "順番に答えるしりとり"}
CHANGES: dict[tuple[Measure, Way], str] = {
    ("support", "more"): "ヒントなしの割合が下がった",
    ("support", "less"): "ヒントなしの割合が上がった",
    ("answer_seconds", "more"): "答えるまでの時間が長くなった",
    ("answer_seconds", "less"): "答えるまでの時間が短くなった",
}
SLIPS = {
    "repeated": "前に出た言葉のくり返し",
    "wrong_start": "別の文字から始まる言葉",
    "near": "答えと音の近い言葉",
    "another_word": "答えとは別の言葉",
    "search": "言葉をさがされる場面",
    "pass": "パス",
    "silent": "お返事のない番",
}
OFTEN, MOST_SLIPS = 0.1, 3  # The table has the rarer ones.
EARLIER = "（前の期間は"  # and 同 from then on
RUNS = {"support": "手助けが多い", "answer_seconds": "答えるまでの時間が長い"}


def paragraph(comparison: Comparison) -> str:
    now = comparison.now
    sentences = list(_taking_part(comparison))
    for kind in WAYS:
        # Of the mode that they played most.
        if track := next((track for track in now.tracks if track.kind == kind), None):
            sentences += [*_chained(comparison, track), *_runs(comparison, kind)]
    if comparison.is_unchanged:
        sentences.append("ヒントなしの割合と答えるまでの時間に、大きな変化はない")
    sentences += [*_exercises(comparison), *_lessons(now), *_how_they_were(now)]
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


def _unaided(way: str, now: Exercise, before: Exercise) -> Iterator[str]:
    if not now.turns:
        return
    earlier = _earlier(f"{before.turns}回のうち{before.unaided}回" if before.turns else None)
    if now.unaided:
        yield f"{way}では、{now.turns}回のうち{now.unaided}回、ヒントなしで答えられた{earlier}"
    else:
        yield f"{way}では、{now.turns}回のうち、ヒントなしでの回答はなかった{earlier}"
    if now.repeats:
        yield f"そのうち{now.repeats}回は、前に出た言葉であった"


def _chained(comparison: Comparison, track: Track) -> Iterator[str]:
    now, before = comparison.now.play(track), comparison.before.play(track)
    way = WAYS[track.kind] + ("" if track.mode == "gentle" else f"（{MODES[track.mode]}）")
    yield from _unaided(way, now.answers, before.answers)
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
    for name, activities in QUIZ_ROWS.items():
        yield from _unaided(name, now.answers(*activities), before.answers(*activities))
    for theme_id in comparison.gathering_themes:
        if minutes := now.gatherings.get(theme_id):
            then = before.gatherings.get(theme_id)
            earlier = _earlier(f"{then.words:g}語" if then else None)
            name = f"言葉集め（お題「{minutes.theme_name}」）"
            typical = f"{len(minutes.counts)}回の中央値で" if len(minutes.counts) > 1 else ""
            yield f"{name}では、{typical}1分間に{minutes.words:g}語を挙げられた{earlier}"
    answers = now.answers()
    usual = [each for each in answers.slips.most_common() if each[1] >= OFTEN * answers.turns]
    if usual:
        slips = "、".join(f"{SLIPS[slip]}が{count}回" for slip, count in usual[:MOST_SLIPS])
        yield f"遊び全体では、{slips}あった"
    if chosen := answers.outcomes["chosen"]:
        yield f"画面に触れて選ばれたことが{chosen}回あった"
    if now.often_misheard:
        yield "なお、機器が声を聞き取れないことが多かった"


def _lessons(now: Figures) -> Iterator[str]:
    if (talk := now.answers("course")).asked:
        yield f"つどいの問いかけには、{replies(talk)}"
    if seen := [
        f"{words}が{counts.total()}回のうち{counts.total() - counts[1]}回"
        for name, words in RATED.items()
        if (counts := now.ratings.get(name))
    ]:
        yield f"職員が「よく」か「ときどき」見られたとしたのは、{'、'.join(seen)}であった"


def _how_they_were(now: Figures) -> Iterator[str]:
    if now.moods:
        moods = "、".join(
            f"「{MOODS[mood]}」が{count}回" for mood, count in now.moods.most_common()
        )
        yield f"職員から見たご様子は、{moods}であった"
    if now.told:
        told = "、".join(f"{CALLS[reason]}が{count}回" for reason, count in now.told.most_common())
        yield f"活動中に、{told}あった"
    if now.waiting:
        yield f"内容が職員の確認待ちとなっている通知が、{len(now.waiting)}件ある"
