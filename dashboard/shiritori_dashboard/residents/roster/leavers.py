"""How a roster says that somebody has left the home, or died."""

import re
from datetime import date
from unicodedata import normalize

from shiritori_core.records.residents import MAX_NAME
from shiritori_dashboard.residents.roster.dates import column_order, parse_date
from shiritori_dashboard.residents.roster.sheets import Row
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

_LEFT = "退所|退去|退居|退園|退苑|退会|死亡|死去|逝去|永眠|他界|解約|転所|除籍|deceased|discharged?"
# These also mean other things, as in 入浴中止, so they count only where they stand alone.
_ENDED = (
    "(?:利用|契約|サービス)?(?:終了|中止)|転出|転居|転院|故人?|died|dead|left|inactive|moved ?out"
)
_SAYS_LEFT = re.compile(
    rf"(?:{_LEFT}|^[\W\d]*(?:{_ENDED}))(?:済み?|者|扱い|(?:され|し)(?:まし)?た)?(?:$|[\W\drh令平])"
)
_NOT_YET = re.compile("予定|見込|希望|検討|未定|planned")
_NOT_THEM = re.compile(
    "夫|妻|主人|配偶|息子|娘|[長次三][男女]|[兄姉弟妹父母孫]|家族|保証人|再入[所居]"
)
_LEAVERS_TITLE = re.compile(
    rf"[\W\d]*(?:\w+年度?\W*)?(?:(?:{_LEFT}|利用終了|終了(?=者))[・者済み]*)+(?:一覧|名簿|リスト)?"
    r"[\W\d名]*"
)
_STAYERS_TITLE = re.compile(r"階|\df|ユニット|フロア|棟|館|入[所居]|在籍|利用|ショート|デイ")
_NO = re.compile(r"[×✕✖✗無0/:. -]+|いいえ|false|no")

# Headings, as headings.py compares them.
_STAY = "(?:ご?(?:入居|入所|入退所|入退居|入退去|利用|在籍|在所|契約|登録)者?|現在の?)"
LEAVER_HEADINGS = {
    "status": re.compile(
        rf"(?:{_STAY}|(?:{_LEFT}))?(?:状態|状況|区分|すてーたす|status)|現況|(?:{_LEFT})(?:理由|事由)"
        r"|備考欄?\d?|めも|摘要|特記(?:事項)?|notes?|remarks?"
    ),
    "staying": re.compile("(?:在籍|在所|入居|入所|利用)(?:中|ふらぐ|有無)|在籍|有効|active"),
    "left_on": re.compile(
        rf"(?:{_LEFT}|(?:利用|契約|さーびす)終了|left|leaving|moveout|dateof(?:death|discharge))+"
        r"(?:(?:年月)?日[付時]?|年月|済み?|ふらぐ|date|on)?|没年月日|終了日"
    ),
}


def _says_left(text: str) -> bool:
    """退所, 死亡退所 or 8/2 ご逝去, but not 退所予定, 退所後に入居 or 夫は他界."""
    text = _plain(text)
    return bool(_SAYS_LEFT.search(text)) and not (_NOT_YET.search(text) or _NOT_THEM.search(text))


def heads_leavers(title: str) -> bool:
    """Of a sheet, or of the rows below it."""
    return _LEAVERS_TITLE.fullmatch(_plain(title)) is not None


def under_leavers_title(title: str, so_far: bool) -> bool:
    """Their section lasts until the title of a unit, or of those who stay."""
    return heads_leavers(title) or (so_far and not _STAYERS_TITLE.search(_plain(title)))


def why_left(
    row: Row, heading: Row, fields: dict[str, str], under_title: bool, today: date
) -> Problem | None:
    about = {"row": row.number, "name": fields["name"][:MAX_NAME]}
    if row.hidden:
        return Problem(N_("%(row)d行目：%(name)s（非表示の行）"), **about)
    if fields["struck"]:
        return Problem(N_("%(row)d行目：%(name)s（取り消し線）"), **about)
    if under_title:
        return Problem(N_("%(row)d行目：%(name)s（退所者の欄）"), **about)
    # The status may be written in place of the unit, on the name, or beside the last column.
    written = [fields[field] for field in ("status", "staying", "unit", "remarks")]
    written += [text for column, text in enumerate(row.cells) if not heading.cell(column).strip()]
    for sign in (
        *filter(_says_left, "\n".join(written).splitlines()),
        *(text for text in fields["staying"].splitlines() if _NO.fullmatch(_plain(text))),
        *(text for text in fields["left_on"].splitlines() if _has_come(_plain(text), today)),
    ):
        return Problem(N_("%(row)d行目：%(name)s（%(text)s）"), text=sign[:MAX_NAME], **about)
    return None


def _has_come(text: str, today: date) -> bool:
    try:
        day = parse_date(text, column_order([text]) or "month_first")
    except ValueError:  # 8/2, ○ or 済. Care software writes 9999/99/99 for no date.
        ticked = re.fullmatch(r"(?!9999).*[1-9].*|[○〇◯●◎✓✔レ有済]み?|あり|はい|true|yes", text)
        return _says_left(text) or bool(ticked and not _NOT_YET.search(text))
    return date(1901, 1, 1) < day <= today  # An empty date may be saved as Excel's first.


def _plain(text: str) -> str:
    return normalize("NFKC", text).lower().strip()
