"""What each row says for each field, with dittos resolved and split columns joined."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shiritori_core.records.residents import MAX_NAME, WEEK
from shiritori_core.words.name_forms import without_honorific
from shiritori_dashboard.residents.roster.cells import tidy, tidy_id, without_remarks
from shiritori_dashboard.residents.roster.dates import joined_date
from shiritori_dashboard.residents.roster.headings import BIRTH_PARTS, SIDE_FIELDS
from shiritori_dashboard.residents.roster.layout import Layout
from shiritori_dashboard.residents.roster.sheets import Row
from shiritori_dashboard.residents.roster.weekdays import marked_days
from shiritori_dashboard.web.problem import Problem

_BLANK = re.compile(r"[-‐―−ー－]+|不明|不詳|なし|未[定登録入力]+|n/a|null|none|nan", re.IGNORECASE)
DITTO = re.compile(
    r"[(（]?([〃々仝同↑″′”“〝〟＂\"'’]+|[同仝]上|同前|上[とに]同じ|同じ|ditto)[)）]?", re.I
)
_READING = re.compile("[ぁ-ヿ]+ [ぁ-ヿ]+")


class Line(NamedTuple):
    row: Row
    fields: defaultdict[str, str]  # empty for one that the roster lacks
    written: str  # the name with its marks and remarks
    name: str
    remarks: list[str]
    kana: str
    born: str
    days: str

    @property
    def roster_id(self) -> str:
        return tidy_id(self.fields["id"])

    def problem(self, phrase: str, text: str = "", **values: object) -> Problem:
        name, text = self.name[:MAX_NAME], text[:MAX_NAME]
        return Problem(phrase, row=self.row.number, name=name, text=text, **values)


def cell_text(row: Row, column: int) -> str:
    text = tidy(row.cell(column))
    return "" if _BLANK.fullmatch(text) else text


def lines_of(layout: Layout) -> Iterator[Line]:
    above = defaultdict[str, str](str)
    for row in layout.body:
        fields = defaultdict[str, str](str)
        for field, columns in layout.columns.items():
            if field in SIDE_FIELDS:
                texts = (cell_text(row, each) for each in columns if each not in row.struck)
                text = ("・" if field == "days" else "\n").join(filter(None, texts))
            else:
                text = next(filter(None, (cell_text(row, each) for each in columns)), "")
            if field in ("surname", "unit", *SIDE_FIELDS) and columns[0] in row.merged:
                text = above[field]
            elif DITTO.fullmatch(text) and field != "name":
                text = above[field] or text
            fields[field] = text
        # A title or a note between two residents is nothing that 〃 could mean.
        if sum(map(bool, row.cells)) > 1 or fields["unit"]:
            above = fields
        written = fields["name"] or f"{fields['surname']} {fields['given']}".strip()
        titled, remarks = without_remarks(written)
        name = without_honorific(titled)
        kana = fields["kana"] or f"{fields['surname_kana']} {fields['given_kana']}".strip()
        kana = without_remarks(kana)[0] or next(filter(_READING.fullmatch, remarks), "")
        # A reading may really end in さん or さま, so it goes only where the name had one too.
        kana = re.sub(
            r"(?<=\S) ?(様|さま|サマ|さん|サン)$" if name != titled else " ?様$", "", kana
        )
        days = marked_days({day: fields[day] for day in WEEK if fields[day]}) or fields["days"]
        yield Line(row, fields, written, name, remarks, kana, _born(fields, layout), days)


def _born(fields: defaultdict[str, str], layout: Layout) -> str:
    born, era, *numbers = (fields[part] for part in ("born", *BIRTH_PARTS))
    if not re.search(r"\d.*\d", born) and all(part in layout.columns for part in BIRTH_PARTS[1:]):
        return joined_date(era or born, *numbers) if any(numbers) else ""
    if era and (digits := re.fullmatch(r"(\d\d?)(\d\d)(\d\d)", tidy_id(born))):
        return joined_date(era, *digits.groups())
    return f"{era} {born}".strip() if re.fullmatch(r"(\d\d?|元)\D+\d\d?\D+\d\d?日?", born) else born
