"""How a roster says that somebody has left the home, or died."""

import re
from datetime import date
from unicodedata import normalize

from shiritori_dashboard.residents.roster.dates import any_date
from shiritori_dashboard.residents.roster.headings import LEFT, heads_leavers
from shiritori_dashboard.residents.roster.layout import Layout
from shiritori_dashboard.residents.roster.lines import Line
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

# These also mean other things, as in 入浴中止, so they count only where they stand alone.
_ENDED = (
    "(?:利用|契約|サービス)?(?:終了|中止)|転出|転居|転院|故人?|died|dead|left|inactive|moved ?out"
)
_SAYS_LEFT = re.compile(
    rf"(?:{LEFT}|^[\W\d]*(?:{_ENDED}))(?:済み?|者|扱い|(?:され|し)(?:まし)?た)?(?:$|[\W\drh令平])"
)
_NOT_YET = re.compile("予定|見込|希望|検討|未定|planned")
_NOT_THEM = re.compile(
    "夫|妻|主人|配偶|息子|娘|[長次三][男女]|[兄姉弟妹父母孫]|家族|保証人|再入[所居]"
)
_STAYERS_TITLE = re.compile(r"階|\df|ユニット|フロア|棟|館|入[所居]|在籍|利用|ショート|デイ")
_NO = re.compile(r"[×✕✖✗無0/:. -]+|いいえ|false|no")


def _says_left(text: str) -> bool:
    """退所, 死亡退所 or 8/2 ご逝去, but not 退所予定, 退所後に入居 or 夫は他界."""
    text = _plain(text)
    return bool(_SAYS_LEFT.search(text)) and not (_NOT_YET.search(text) or _NOT_THEM.search(text))


def under_leavers_title(title: str, so_far: bool) -> bool:
    """Their section lasts until the title of a unit, or of those who stay."""
    return heads_leavers(title) or (so_far and not _STAYERS_TITLE.search(_plain(title)))


def why_left(line: Line, layout: Layout, under_title: bool, today: date) -> Problem | None:
    row, fields = line.row, line.fields
    if row.hidden:
        return line.problem(N_("%(row)d行目：%(name)s（非表示の行）"))
    if any(each in row.struck for f in ("name", "given") for each in layout.columns.get(f, ())):
        return line.problem(N_("%(row)d行目：%(name)s（取り消し線）"))
    if under_title or heads_leavers(layout.sheet.title or ""):
        return line.problem(N_("%(row)d行目：%(name)s（退所者の欄）"))
    # The status may be written in place of the unit, on the name, or beside the last column.
    written = [fields["status"], fields["staying"], fields["unit"], *line.remarks]
    written += [text for i, text in enumerate(row.cells) if not layout.heading.cell(i).strip()]
    for sign in (
        *filter(_says_left, "\n".join(written).splitlines()),
        *(text for text in fields["staying"].splitlines() if _NO.fullmatch(_plain(text))),
        *(text for text in fields["left_on"].splitlines() if _has_come(_plain(text), today)),
    ):
        return line.problem(N_("%(row)d行目：%(name)s（%(text)s）"), sign)
    return None


def _has_come(text: str, today: date) -> bool:
    if day := any_date(text):
        return date(1901, 1, 1) < day <= today  # An empty date may be saved as Excel's first.
    # 8/2, ○ or 済. Care software writes 9999/99/99 for no date.
    ticked = re.fullmatch(r"(?!9999).*[1-9].*|[○〇◯●◎✓✔レ有済]み?|あり|はい|true|yes", text)
    return _says_left(text) or bool(ticked and not _NOT_YET.search(text))


def _plain(text: str) -> str:
    return normalize("NFKC", text).lower().strip()
