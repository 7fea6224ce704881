"""Tells the rows that name a resident from examples, section titles, totals and signatures."""

import re
from datetime import date
from unicodedata import normalize

from shiritori_core.words.analyser import tokens
from shiritori_dashboard.residents.roster.cells import ID_SHAPE, is_kana, tidy, tidy_kana
from shiritori_dashboard.residents.roster.dates import any_date
from shiritori_dashboard.residents.roster.headings import columns_of, has_names, heads_leavers
from shiritori_dashboard.residents.roster.lines import Line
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


def names_nobody(line: Line, today: date) -> bool:
    """Only what is certain. A row that has a resident's details is at worst doubtful."""
    name = normalize("NFKC", line.written)
    filled = [normalize("NFKC", text) for text in map(tidy, line.row.cells) if text]
    if not filled or _NOBODY.fullmatch(name) or _is_a_heading(name):
        return True
    beside = [*(text for text in filled if text not in name), *line.remarks]
    if any(map(_EXAMPLE.fullmatch, (name, filled[0]))) or any(map(_EXAMPLE_MARK.fullmatch, beside)):
        return True
    if " " in line.name:  # 高橋 正雄（2階） is no label, but さくら（9名） is.
        name = line.name
    if len(filled) == 1 and (_NOTE.fullmatch(filled[0]) or _is_a_label(name or filled[0])):
        return True
    if _TOTAL.fullmatch(filled[0]) and not _has_birthday(line, today):
        return True
    is_no_name = not name or _is_a_label(name) or _SIGNED.match(filled[0])
    return bool(is_no_name) and not _has_details(line, today)


def doubtful_rows(lines: list[Line], today: date) -> set[int]:
    """Those that stand out from the rest, unless the dictionary knows them for a person's name."""
    ids = [line.roster_id for line in lines]
    ids_are_numbered = 2 * sum(bool(ID_SHAPE.fullmatch(each)) for each in ids) > len(lines)
    doubtful = {
        line.row.number
        for line in lines
        if _is_a_label(line.name)
        or _MADE_UP_NAME.match(line.name)
        or (ids_are_numbered and line.roster_id.isalpha() and not _has_birthday(line, today))
    }
    # Details or, in a list of names alone, the space in a name.
    odd = [line for line in lines if not _has_details(line, today)]
    if 2 * len(odd) > len(lines):
        odd = [line for line in odd if not re.fullmatch(r"[^\W\d]+( [^\W\d]+)+", line.name)]
    names = {line.row.number: line.name for line in odd if 2 * len(odd) <= len(lines)}
    return doubtful | (in_dictionary_process(_not_full_names, names) if names else set())


def _has_birthday(line: Line, today: date) -> bool:
    return (any_date(line.born) or today).year < today.year - YOUNGEST


def _has_details(line: Line, today: date) -> bool:
    has_reading = line.kana and is_kana(tidy_kana(line.kana))
    return bool(has_reading or ID_SHAPE.fullmatch(line.roster_id)) or _has_birthday(line, today)


def _not_full_names(names: dict[int, str]) -> set[int]:
    def is_full_name(name: str) -> bool:
        parts = [token.part for token in tokens(name.replace(" ", ""))]
        return len(parts) > 1 and "姓" in parts[0] and all("人名" in part for part in parts)

    return {number for number, name in names.items() if not is_full_name(name)}


def _is_a_label(text: str) -> bool:
    text = normalize("NFKC", text)
    return bool(
        _LABEL.search(text) or _SIGNED.match(text) or _TOTAL.fullmatch(text) or heads_leavers(text)
    )


def _is_a_heading(name: str) -> bool:
    """Again, at the top of a printed page."""
    return has_names(columns_of([name])) or {"surname", "given"} <= columns_of(name.split()).keys()
