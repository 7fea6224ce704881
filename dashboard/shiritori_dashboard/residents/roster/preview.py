"""A roster under review, with all that staff have said about it so far.

The page's form carries the file itself, so that it is never stored and can be read again.
"""

import hashlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import Counter
from itertools import islice
from typing import NamedTuple

from flask import abort, request

from shiritori_dashboard.residents.roster.changes import (
    LEAVE_OUT,
    Change,
    Missing,
    change_for,
    compare,
)
from shiritori_dashboard.residents.roster.entries import DETAILS, Roster, read_rows
from shiritori_dashboard.residents.roster.headings import Columns
from shiritori_dashboard.residents.roster.layout import chosen_layout, likeliest_layout
from shiritori_dashboard.residents.roster.matching import Match
from shiritori_dashboard.residents.roster.sheets import MAX_BYTES, read_sheets
from shiritori_dashboard.web.context import db, today
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

FIELD_LABELS = {
    "name": N_("氏名"),
    "surname": N_("姓"),
    "given": N_("名"),
    "kana": N_("ふりがな"),
    "surname_kana": N_("姓のふりがな"),
    "given_kana": N_("名のふりがな"),
    "id": N_("利用者ID"),
    "born": N_("生年月日"),
    "born_era": N_("生年月日の元号"),
    "born_year": N_("生年月日の年"),
    "born_month": N_("生年月日の月"),
    "born_day": N_("生年月日の日"),
    "unit": N_("ユニット"),
    "days": N_("利用曜日"),
    "mon": N_("月曜日の○"),
    "tue": N_("火曜日の○"),
    "wed": N_("水曜日の○"),
    "thu": N_("木曜日の○"),
    "fri": N_("金曜日の○"),
    "sat": N_("土曜日の○"),
    "sun": N_("日曜日の○"),
    "status": N_("状態や備考（退所の印）"),
    "staying": N_("在籍の○"),
    "left_on": N_("退所日"),
}
SAMPLES = 2


class Column(NamedTuple):
    number: int
    heading: str
    samples: list[str]
    field: str  # empty when it isn't read


class Preview:
    """Of the posted form. Call `match` in the transaction that saves it."""

    def __init__(self) -> None:
        data = _posted_file()
        self.file = urlsafe_b64encode(data).decode()
        self.sheets = read_sheets(data)
        self.matches: list[Match] = []
        self.missing: list[Missing] = []
        self.answers: dict[int, str] = {}
        number = request.form.get("sheet", -1, int)
        chosen = [sheet for i, sheet in enumerate(self.sheets) if i == number]
        if chosen and number == request.form.get("sheet_shown", type=int):
            heading_row = request.form.get("heading_row", 0, int)
            self.layout = chosen_layout(chosen[0], heading_row, _posted_columns())
            self.answers = _posted_answers()
        else:
            self.layout = likeliest_layout(chosen or self.sheets)
        try:
            self.roster: Roster | None = read_rows(self.layout, today())
        except Problem as problem:
            self.roster, self.problem = None, problem

    def match(self) -> None:
        if self.roster:
            self.matches, self.missing = compare(db(), self.roster)

    @property
    def questions(self) -> list[Match]:
        return [each for each in self.matches if each.doubt]

    @property
    def changes(self) -> dict[int, Change]:
        """By row, for those that are in no doubt."""
        sure = (each for each in self.matches if not each.doubt)
        return {each.entry.row: change_for(each.entry, each.resident) for each in sure}

    @property
    def counts(self) -> Counter[str]:
        return Counter(change.status for change in self.changes.values())

    @property
    def columns(self) -> list[Column]:
        fields = {i: name for name, found in self.layout.columns.items() for i in found}
        body, columns = self.layout.body, []
        for i in range(max(len(row.cells) for row in self.layout.sheet.rows)):
            samples = list(islice(filter(None, (row.cell(i).strip() for row in body)), SAMPLES))
            if samples or i in fields:
                columns.append(Column(i, self.layout.heading.cell(i), samples, fields.get(i, "")))
        return columns

    @property
    def digest(self) -> str:
        """Differs as soon as a row would be read, or matched, otherwise than was shown."""
        found = [one for each in self.matches for one in (each.resident, *each.candidates)]
        residents = [one and one.model_dump(include={"id", *DETAILS}) for one in found]
        rows = [(each.entry, str(each.doubt), len(each.candidates)) for each in self.matches]
        return hashlib.sha256(ascii([rows, residents]).encode()).hexdigest()


def _posted_file() -> bytes:
    if "file" in request.files:
        return request.files["file"].stream.read(MAX_BYTES + 1)
    try:
        return urlsafe_b64decode(request.form["carried"])
    except ValueError:
        abort(400)


def _numbered(prefix: str) -> dict[int, str]:
    fields = ((name.removeprefix(prefix), value) for name, value in request.form.items())
    return {int(number): value for number, value in fields if number.isdecimal() and not number[6:]}


def _posted_columns() -> Columns:
    columns: Columns = {}
    for number, name in _numbered("column-").items():
        if name in FIELD_LABELS:
            columns.setdefault(name, []).append(number)
    return columns


def _posted_answers() -> dict[int, str]:
    unticked = set(request.form.getlist("listed", int)) - set(request.form.getlist("ticked", int))
    return dict.fromkeys(unticked, LEAVE_OUT) | _numbered("row-")
