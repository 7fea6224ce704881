"""Which column holds what, from the headings that homes and care software give them."""

import re
from functools import lru_cache
from itertools import groupby
from unicodedata import normalize

from shiritori_core.records.residents import WEEK
from shiritori_core.words.kana import to_hiragana
from shiritori_dashboard.residents.roster.weekdays import weekday_named

Columns = dict[str, list[int]]  # usually one column for each field

BIRTH_PARTS = ("born_era", "born_year", "born_month", "born_day")
MAIN_FIELDS = ("id", "name", "kana", "born", "unit")
# These don't say who somebody is. They may take several columns, and be merged over several rows.
SIDE_FIELDS = ("days", *WEEK, "status", "staying", "left_on")
FEWEST_WEEKDAYS = 3  # columns, since 月 and 日 alone are a date's

LEFT = "退所|退去|退居|退園|退苑|退会|死亡|死去|逝去|永眠|他界|解約|転所|除籍|deceased|discharged?"
OTHER_CARE = re.compile("入浴|風呂|送迎|訪問|往診|受診|通院|透析|リハ|訓練|洗濯|休み|bath")

_WHO = (
    "(?:(?:ご?(?:利用|入居|入所|入院|対象|被保険|受給)者|患者|顧客|お客|会員|ご?本人)(?:様|さま)?の?"
    "|(?:resident|user|client|patient|customer|member)s?)"
)
_NAME = "(?:ご?氏名|お?名前|お?なまえ|姓名|ご?芳名|ふるねーむ|(?:full)?name)"
_KANA = (
    "(?:ふりがな|振り?(?:仮名|がな)|よみ[かが]な|読み?(?:仮名|[かが]な|方)?|よみ(?:かた)?|かな|仮名"
    "|かたかな|ひらがな|(?:kata|hira)?[kg]ana|furigana|reading|yomi(?:gana)?|phonetic)+"
)
_KANJI = "(?:漢字|kanji)?"
_SURNAME = "(?:姓|氏|名字|苗字|surname|lastname|familyname|sei)"
_GIVEN = "(?:名|下の名前|firstname|givenname|forename|mei)"
_NUMBER = "(?:id(?:番号|no)?|番号|no|こーど|cd|code|number)"
_BORN = f"{_WHO}?(?:生年月日|お?誕生日|誕生年月日|出生日|born|birth(?:day|date)?|dateofbirth|dob)"
_ERA = "(?:元号|年号|era)"
_CALENDAR = "(?:西暦|和暦|満?年齢|age)*"
_OF = f"{_WHO}?{_NAME}?"
_STAY = "(?:ご?(?:入居|入所|入退所|入退居|入退去|利用|在籍|在所|契約|登録)者?|現在の?)"
_LEAVING = f"(?:{LEFT}|(?:利用|契約|さーびす)終了|left|leaving|moveout|dateof(?:death|discharge))"
_COMING = (
    "(?:ご?(?:利用|通所|来[所苑園館]|通い|でい|さーびす|提供"
    "|契約|基本|予定|定期|固定|通常|登録)の?)"
)

# Matched against a heading in hiragana and lower case, without spaces or punctuation. Where
# several columns could give a field, the earlier pattern wins.
_PATTERNS = [
    (field, re.compile(pattern))
    for field, pattern in (
        # The number on an insurance card is nothing that we should keep.
        ("id", f"(?!被保険|受給){_WHO}(?:管理)?{_NUMBER}|id(?:番号|no)?"),
        ("id", f"(?:管理|登録|かるて){_NUMBER}|こーど|code"),
        ("counter", "番号|no"),
        ("name", f"{_WHO}{_KANJI}(?:{_NAME}|名){_KANJI}"),
        ("name", f"{_KANJI}{_NAME}{_KANJI}(?:様|{_WHO})?"),
        ("name", f"{_WHO}{_KANJI}"),
        ("surname", f"{_OF}{_KANJI}{_SURNAME}{_KANJI}"),
        ("given", f"(?:{_WHO}?{_NAME}|{_WHO}名)?{_KANJI}{_GIVEN}{_KANJI}"),
        ("kana", f"(?:{_WHO}名?)?{_NAME}?{_KANA}(?:{_NAME}|{_WHO}名)?|しめい"),
        (
            "surname_kana",
            f"{_OF}(?:せい|(?:{_SURNAME}|せい){_KANA}|{_KANA}{_NAME}?(?:{_SURNAME}|せい))",
        ),
        (
            "given_kana",
            f"{_OF}(?:めい|(?:{_GIVEN}|めい){_KANA}|{_KANA}{_NAME}?(?:{_GIVEN}|めい))",
        ),
        ("born", f"{_CALENDAR}{_BORN}{_CALENDAR}"),
        ("born_era", f"(?:{_BORN}|生年){_CALENDAR}{_ERA}"),
        ("born_year", f"(?:{_BORN}{_CALENDAR}(?:年|year)|(?:生|誕生|生まれ)年){_CALENDAR}"),
        ("born_month", f"{_BORN}(?:月|month)|(?:生|誕生|生まれ)月"),
        ("born_day", f"{_BORN}(?:日|day)|生日"),
        ("unit", "(?:所属|入居|入所|利用)?(?:ゆにっと|unit)(?:名称?|name|ふろあー?)?"),
        ("unit", "(?:所属)?(?:ふろあー?|階|病?棟|ぐるーぷ|floor|ward)(?:名|ゆにっと)?|所属"),
        ("days", rf"(?:{_COMING}*曜日|{_COMING}+(?:日|予定)|weekday|schedule)\d?"),
        ("days", r"(?:attendance|attending|service|usage|care|week)?days\d?"),
        ("days", r"daysof(?:the)?(?:week|use|attendance)\d?"),
        ("status", f"(?:{_STAY}|{LEFT})?(?:状態|状況|区分|すてーたす|status)|現況"),
        ("status", rf"(?:{LEFT})(?:理由|事由)|備考欄?\d?|めも|摘要|特記(?:事項)?|notes?|remarks?"),
        ("staying", "(?:在籍|在所|入居|入所|利用)(?:中|ふらぐ|有無)|在籍|有効|active"),
        (
            "left_on",
            f"{_LEAVING}+(?:(?:年月)?日[付時]?|年月|済み?|ふらぐ|date|on)?|没年月日|終了日",
        ),
    )
]
_BARE_PARTS = dict(zip(BIRTH_PARTS, (f"{_ERA}|和暦", "年|year", "月|month", "日|day"), strict=True))
# 氏名（必須） is the name, but 氏名（ご家族） is someone else's.
_REMARK = re.compile(
    r"必須|任意|敬称略|[全半]角(英?数字?)?|\d+(桁|文字)(以内|まで)?|required|optional"
    r"|y{2,4}年?m{1,2}月?d{1,2}日?"
)
_BRACKETED = re.compile(r"[(\[【<※].*", re.DOTALL)
_SOMEONE_ELSE = re.compile(
    "家族|保証|引受|連絡|緊急|続柄|担当|後見|配偶|主治|職員|きーぱーそん|けあまね|代理|請求"
    "|family(?!name)|contact|kin|guardian|staff|doctor"
)
_LEAVERS_TITLE = re.compile(
    rf"[\W\d]*(?:\w+年度?\W*)?(?:(?:{LEFT}|利用終了|終了(?=者))[・者済み]*)+(?:一覧|名簿|リスト)?"
    r"[\W\d名]*"
)


def columns_of(headings: list[str]) -> Columns:
    week = _week_columns(headings)
    keys = ["" if [i] in week.values() else _key(heading) for i, heading in enumerate(headings)]
    columns: Columns = {}
    best: dict[str, int] = {}
    found = sorted((match, i) for i, heading in enumerate(headings) if (match := _match(heading)))
    for (rank, field), column in found:
        if best.setdefault(field, rank) == rank or field in SIDE_FIELDS:
            columns.setdefault(field, []).append(column)
    # Beside 名字 or 利用者姓, 名前 or 利用者名 is the given name alone.
    for whole, suffix in (("name", ""), ("kana", "_kana")):
        half_split = f"surname{suffix}" in columns and f"given{suffix}" not in columns
        heading = keys[columns[whole][0]] if half_split and whole in columns else ""
        if re.fullmatch(f"(?:{_KANA})?(?:名前|{_WHO}名){_KANJI}(?:{_KANA})?", heading):
            columns[f"given{suffix}"] = columns.pop(whole)
    _add_bare_birth_parts(columns, keys)
    return columns | week


def heads_leavers(title: str) -> bool:
    """Of a sheet, or of the rows below it."""
    return _LEAVERS_TITLE.fullmatch(normalize("NFKC", title).lower()) is not None


def has_names(columns: Columns) -> bool:
    return "name" in columns or {"surname", "given"} <= columns.keys()


def under(group: str, heading: str) -> str:
    """One heading for two rows, as 生年月日 above 年, or ご家族 above 氏名."""
    both = f"{group} {heading}".strip()
    is_other_week = weekday_named(heading) and OTHER_CARE.search(group)
    return both if _match(both) or is_other_week or _SOMEONE_ELSE.search(_key(group)) else heading


def _key(heading: str) -> str:
    return _REMARK.sub("", re.sub(r"[\W_]", "", to_hiragana(heading).lower()))


@lru_cache(maxsize=256)
def _match(heading: str) -> tuple[int, str] | None:
    """The field that a heading names, after its rank."""
    key, bare = _key(heading), _key(_BRACKETED.sub("", to_hiragana(heading)))
    for rank, (field, pattern) in enumerate(_PATTERNS):
        if pattern.fullmatch(key):
            return rank, field
    # Any other remark is harmless, except on a name: 氏名（旧姓）, 氏名（ローマ字）.
    for rank, (field, pattern) in enumerate(_PATTERNS, len(_PATTERNS)):
        if field in ("id", "kana", "born", "unit", *SIDE_FIELDS) and pattern.fullmatch(bare):
            return None if _SOMEONE_ELSE.search(key) else (rank, field)
    return None


def _week_columns(headings: list[str]) -> Columns:
    """A run of 月, 火, 水. A month's calendar, which repeats them, is nobody's usual week."""
    days: list[str] = [weekday_named(heading) or "" for heading in headings]
    for i in range(len(days)):
        if [heading.strip()[-1:] for heading in headings[i : i + 3]] == ["年", "月", "日"]:
            days[i + 1 : i + 3] = "", ""
    runs = [list(run) for named, run in groupby(range(len(days)), lambda i: bool(days[i])) if named]
    found = [i for run in runs if len(run) >= FEWEST_WEEKDAYS for i in run]
    week: Columns = {days[i]: [i] for i in found}
    return week if len(week) == len(found) else {}


def _add_bare_birth_parts(columns: Columns, keys: list[str]) -> None:
    """元号, 年, 月 and 日 are of the birth when they follow it, or when nothing else is."""
    known = sorted(found[0] for field, found in columns.items() if field.startswith("born"))
    eras = [i for i, key in enumerate(keys) if re.fullmatch(_BARE_PARTS["born_era"], key)]
    if before := [i for i in eras if not known or i + 1 == known[0]]:
        columns.setdefault("born_era", before[:1])
    place = min([*known, *before], default=len(keys))
    for part, pattern in _BARE_PARTS.items():
        if part in columns:
            place = columns[part][0]
        elif re.fullmatch(pattern, "".join(keys[place + 1 : place + 2])):
            place += 1
            columns[part] = [place]
    for era in columns.get("born_era", ()):
        if keys[era + 1 : era + 2] == ["年月日"]:
            columns.setdefault("born", [era + 1])
