"""Which column holds what, from the headings that homes and care software give them."""

import re
from functools import lru_cache

from shiritori_core.words.kana import to_hiragana
from shiritori_dashboard.residents.roster.leavers import LEAVER_HEADINGS

Columns = dict[str, list[int]]  # usually one column for each field

BIRTH_PARTS = ("born_era", "born_year", "born_month", "born_day")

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


def columns_of(headings: list[str]) -> Columns:
    keys = [_key(heading) for heading in headings]
    matches = [_matches(heading) for heading in headings]
    columns: Columns = {}
    for rank, field in sorted({match for found in matches for match in found}):
        columns.setdefault(field, [i for i, found in enumerate(matches) if (rank, field) in found])
    # Beside 名字 or 利用者姓, 名前 or 利用者名 is the given name alone.
    for whole, suffix in (("name", ""), ("kana", "_kana")):
        half_split = f"surname{suffix}" in columns and f"given{suffix}" not in columns
        heading = keys[columns[whole][0]] if half_split and whole in columns else ""
        if re.fullmatch(f"(?:{_KANA})?(?:名前|{_WHO}名){_KANJI}(?:{_KANA})?", heading):
            columns[f"given{suffix}"] = columns.pop(whole)
    _add_bare_birth_parts(columns, keys)
    return columns


def leaver_columns(headings: list[str]) -> Columns:
    columns: Columns = {}
    for column, heading in enumerate(headings):
        key = _key(_BRACKETED.sub("", to_hiragana(heading)))
        field = next((name for name, each in LEAVER_HEADINGS.items() if each.fullmatch(key)), None)
        if field and not _SOMEONE_ELSE.search(_key(heading)):
            columns.setdefault(field, []).append(column)
    return columns


def has_names(columns: Columns) -> bool:
    return "name" in columns or {"surname", "given"} <= columns.keys()


def under(group: str, heading: str) -> str:
    """One heading for two rows, as 生年月日 above 年, or ご家族 above 氏名."""
    both = f"{group} {heading}".strip()
    is_needed = _matches(both) or leaver_columns([both]) or _SOMEONE_ELSE.search(_key(group))
    return both if is_needed else heading


def _key(heading: str) -> str:
    return _REMARK.sub("", re.sub(r"[\W_]", "", to_hiragana(heading).lower()))


@lru_cache(maxsize=256)
def _matches(heading: str) -> tuple[tuple[int, str], ...]:
    """Each field that a heading could name, with its rank."""
    key, ranked = _key(heading), list(enumerate(_PATTERNS))
    found = [(rank, field) for rank, (field, pattern) in ranked if pattern.fullmatch(key)]
    if found or _SOMEONE_ELSE.search(key):
        return tuple(found[:1])
    # Any other remark is harmless, except on a name: 氏名（旧姓）, 氏名（ローマ字）.
    key = _key(_BRACKETED.sub("", to_hiragana(heading)))
    return tuple(
        (rank + len(ranked), field)
        for rank, (field, pattern) in ranked
        if field in ("id", "kana", "born", "unit") and pattern.fullmatch(key)
    )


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
