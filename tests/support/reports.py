"""Reads reports as they are shown and printed."""

import html
import re
import subprocess
from typing import NamedTuple


class ReadSheet(NamedTuple):
    name: str
    rows: dict[str, tuple[str, str]]  # this period's cell and the one before's, by label
    paragraph: str
    notes: list[str]


def _texts(pattern, markup):
    found = re.findall(pattern, markup, re.S)
    return [" ".join(html.unescape(re.sub("<.*?>", "", each)).split()) for each in found]


def read_sheets(page):
    sheets = []
    for sheet in re.findall('<article class="sheet.*?</article>', page, re.S):
        rows = re.findall('<tr><th scope="row">.*?</tr>', sheet, re.S)
        cells = [_texts("<t[hd].*?>(.*?)</t[hd]>", row) for row in rows]
        [name], [paragraph] = _texts("<h2>(.*?)</h2>", sheet), _texts('"ja">(.*?)</p>', sheet)
        rows = {label: (now, before) for label, now, before in cells}
        sheets.append(ReadSheet(name, rows, paragraph, _texts("<dd>(.*?)</dd>", sheet)))
    return sheets


def printed_pages(page):
    """The text of each sheet of paper, without its spaces."""
    pdf = page.pdf(prefer_css_page_size=True)
    assert b"(A4)" in subprocess.check_output(["pdfinfo", "-"], input=pdf)
    text = subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode()
    return ["".join(sheet.split()) for sheet in text.split("\f")[:-1]]
