"""What each row says for each field, with dittos resolved and split columns joined."""

import re
from collections.abc import Iterator

from shiritori_core.records.residents import WEEK
from shiritori_dashboard.residents.roster.cells import (
    tidy,
    tidy_id,
    without_honorific,
    without_remarks,
)
from shiritori_dashboard.residents.roster.dates import joined_date
from shiritori_dashboard.residents.roster.day_columns import DAY_FIELDS
from shiritori_dashboard.residents.roster.headings import BIRTH_PARTS
from shiritori_dashboard.residents.roster.layout import Layout
from shiritori_dashboard.residents.roster.leavers import LEAVER_HEADINGS
from shiritori_dashboard.residents.roster.sheets import Row
from shiritori_dashboard.residents.roster.weekdays import marked_days

_BLANK = re.compile(r"[-‐―−ー－]+|不明|不詳|なし|未[定登録入力]+|n/a|null|none|nan", re.IGNORECASE)
DITTO = re.compile(
    r"[(（]?([〃々仝同↑″′”“〝〟＂\"'’]+|[同仝]上|同前|上[とに]同じ|同じ|ditto)[)）]?", re.I
)
_READING = re.compile("[ぁ-ヿ]+ [ぁ-ヿ]+")
# These may take several columns, and a cell of theirs may be merged over several residents.
SPREAD = (*DAY_FIELDS, *LEAVER_HEADINGS)
_JOINED_BY = {"days": "・"} | dict.fromkeys(LEAVER_HEADINGS, "\n")

Fields = dict[str, str]


def cell_text(row: Row, column: int) -> str:
    text = tidy(row.cell(column))
    return "" if _BLANK.fullmatch(text) else text


def fields_of_each(layout: Layout) -> Iterator[tuple[Row, Fields]]:
    above: Fields = {}
    names = {*layout.columns.get("name", ()), *layout.columns.get("given", ())}
    for row in layout.body:
        fields = {}
        for field, columns in layout.columns.items():
            read = [each for each in columns if field not in SPREAD or each not in row.struck]
            texts = filter(None, (cell_text(row, column) for column in read))
            text = _JOINED_BY[field].join(texts) if field in _JOINED_BY else next(texts, "")
            if field in ("unit", *SPREAD) and columns[0] in row.merged:
                text = above.get(field, "")
            elif DITTO.fullmatch(text) and field != "name":
                text = above.get(field) or text
            fields[field] = text
        # A title or a note between two residents is nothing that 〃 could mean.
        if sum(map(bool, row.cells)) > 1 or fields.get("unit"):
            above = fields
        struck = " ".join(row.cell(column) for column in row.struck if column in names)
        yield row, _joined(fields) | {"struck": struck}


def _joined(fields: Fields) -> Fields:
    whole = {
        field: fields.get(field, "")
        for field in ("id", "name", "kana", "born", "unit", *LEAVER_HEADINGS)
    }
    for field, suffix in (("name", ""), ("kana", "_kana")):
        parts = [fields.get(part + suffix, "") for part in ("surname", "given")]
        whole[field] = whole[field] or " ".join(filter(None, parts))
    marks = {day: fields[day] for day in WEEK if day in fields}
    whole["days"] = marked_days(marks) or fields.get("days", "")
    era, *numbers = (fields.get(part, "") for part in BIRTH_PARTS)
    if not re.search(r"\d.*\d", whole["born"]) and all(p in fields for p in BIRTH_PARTS[1:]):
        whole["born"] = joined_date(era or whole["born"], *numbers) if any(numbers) else ""
    elif re.fullmatch(r"(\d\d?|元)\D+\d\d?\D+\d\d?日?", whole["born"]):
        whole["born"] = f"{era} {whole['born']}".strip()
    elif era and (digits := re.fullmatch(r"(\d\d?)(\d\d)(\d\d)", tidy_id(whole["born"]))):
        whole["born"] = joined_date(era, *digits.groups())
    titled, remarks = without_remarks(whole["name"])
    name = without_honorific(titled)
    kana = without_remarks(whole["kana"])[0] or next(filter(_READING.fullmatch, remarks), "")
    # A reading may really end in さん or さま, so it goes only where the name had one too.
    kana = re.sub(r"(?<=\S) ?(様|さま|サマ|さん|サン)$" if name != titled else r" ?様$", "", kana)
    return whole | {
        "written": whole["name"],
        "name": name,
        "kana": kana,
        "remarks": "\n".join(remarks),
    }
