"""Tells the rows that name a resident from examples, section titles, totals and signatures."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from shiritori_core.words.analyser import tokens
from shiritori_dashboard.residents.roster.cells import (
    ID_SHAPE,
    is_kana,
    tidy,
    tidy_id,
    tidy_kana,
    without_remarks,
)
from shiritori_dashboard.residents.roster.dates import column_order, parse_date
from shiritori_dashboard.residents.roster.headings import columns_of, has_names
from shiritori_dashboard.residents.roster.leavers import heads_leavers
from shiritori_dashboard.residents.roster.sheets import Row
from shiritori_dashboard.web.dictionary_process import in_dictionary_process

YOUNGEST = 10  # years; a later date in that column is the roster's own

_EXAMPLE = re.compile(r"\W*((入力|記入|記載|登録)例.*|(例|example|sample|e\.?g)\d?(\W.*)?)", re.I)
_EXAMPLE_MARK = re.compile(
    r"\W*((入力|記入|記載|登録)?例\d?|見本|サンプル|example|sample)\W*", re.I
)
_MADE_UP_NAME = re.compile(r"見本|サンプル|ダミー|[○〇●×△□◯]{2}")
_NOBODY = re.compile(r"\W*(空[室床き席]|空き(部屋|ベッド)|欠番|vacant)\W*|\d+ ?[名人]", re.I)
_TOTAL = re.compile(r"([合総小]?計|以上|(sub|grand )?total)(\W.*|\d.*)?", re.I)
_NOTE = re.compile(r"[※#*【(`].*|.*([:。]|現在|\d+[/年.-]\d+[/月.-]\d+).*")
_SIGNED = re.compile(
    r"\W*((最終)?(作成|記入|記録|入力|確認|承認|担当|責任|更新|出力|印刷|発行|改訂)"
    r"|管理者|(施設|ホーム|事務|看護|介護)長|主任|(生活)?相談員|ケアマネ|看護師|(介護)?職員)"
)
_LABEL = re.compile(
    r"ユニット|フロア|グループ|ホーム|ステイ|名簿|一覧|[合小]計|平均|要(介護|支援)|以下余白|ページ"
    r"|必須|任意|[全半]角|ください|\d ?[名人床階]|[1-9]F\b|\d(丁目|番[地館街]|号[室館])"
    r"|^\W*(\S+棟|[本新旧別東西南北]館|[一二三四五]階|[あかさたなはまやらわアカサタナハマヤラワ]行"
    r"|男性?|女性?|備考|注意(事項)?|メモ|つづく|続き|(入院|外泊)中|(入院|待機)者)(\W|$)"
)


class Line(NamedTuple):
    """A row, as far as it shows whether it is a resident's."""

    number: int
    filled: list[str]  # every cell that holds anything
    written: str  # the name with its marks and remarks
    name: str
    roster_id: str
    has_reading: bool
    has_birthday: bool

    @property
    def has_id(self) -> bool:
        return ID_SHAPE.fullmatch(self.roster_id) is not None

    @property
    def has_details(self) -> bool:
        return self.has_id or self.has_reading or self.has_birthday


def line_of(row: Row, fields: dict[str, str], today: date) -> Line:
    born = today
    with suppress(ValueError):
        born = parse_date(fields["born"], column_order([fields["born"]]) or "day_first")
    return Line(
        row.number,
        list(filter(None, map(tidy, row.cells))),
        fields["written"],
        fields["name"],
        tidy_id(fields["id"]),
        has_reading=bool(fields["kana"]) and is_kana(tidy_kana(fields["kana"])),
        has_birthday=born.year < today.year - YOUNGEST,
    )


def names_nobody(line: Line) -> bool:
    """Only what is certain. A row that has a resident's details is at worst doubtful."""
    name, filled = _plain(line.written), [_plain(text) for text in line.filled]
    if not filled or _NOBODY.fullmatch(name) or _is_a_heading(name):
        return True
    if any(_EXAMPLE.fullmatch(text) for text in (name, filled[0])):
        return True
    beside = [*(text for text in filled if text not in name), *without_remarks(name)[1]]
    if any(map(_EXAMPLE_MARK.fullmatch, beside)):
        return True
    if " " in line.name:  # 高橋 正雄（2階） is no label, but さくら（9名） is.
        name = _plain(line.name)
    if len(filled) == 1 and (_NOTE.fullmatch(filled[0]) or _is_a_label(name or filled[0])):
        return True
    if _TOTAL.fullmatch(filled[0]) and not line.has_birthday:
        return True
    return not line.has_details and (
        not name or _is_a_label(name) or bool(_SIGNED.match(filled[0]))
    )


def doubtful_rows(lines: list[Line]) -> set[int]:
    """Those that stand out from the rest, unless the dictionary knows them for a person's name."""
    ids_are_numbered = 2 * sum(line.has_id for line in lines) > len(lines)
    doubtful = {
        line.number
        for line in lines
        if _is_a_label(_plain(line.name))
        or _MADE_UP_NAME.match(line.name)
        or (ids_are_numbered and line.roster_id.isalpha() and not line.has_birthday)
    }
    # Details or, in a list of names alone, the space in a name.
    odd = [line for line in lines if not line.has_details]
    if 2 * len(odd) > len(lines):
        odd = [
            line for line in odd if " " not in line.name or not line.name.replace(" ", "").isalpha()
        ]
    names = {line.number: line.name for line in odd if 2 * len(odd) <= len(lines)}
    return doubtful | (in_dictionary_process(_not_full_names, names) if names else set())


def _not_full_names(names: dict[int, str]) -> set[int]:
    def is_full_name(name: str) -> bool:
        parts = [token.part for token in tokens(name.replace(" ", ""))]
        return len(parts) > 1 and "姓" in parts[0] and all("人名" in part for part in parts)

    return {number for number, name in names.items() if not is_full_name(name)}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _is_a_label(text: str) -> bool:
    return bool(
        _LABEL.search(text) or _SIGNED.match(text) or _TOTAL.fullmatch(text) or heads_leavers(text)
    )


def _is_a_heading(name: str) -> bool:
    """Again, at the top of a printed page."""
    return has_names(columns_of([name])) or {"surname", "given"} <= columns_of(name.split()).keys()
