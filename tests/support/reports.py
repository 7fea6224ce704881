"""Reads reports as they are shown and printed."""

import html
import re
import subprocess
from typing import NamedTuple

WITH_MARGINS = """(margins) => {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync(`@page { margin: ${margins} !important }`);
}"""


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
        rows = re.findall('<tr(?: class="minor")?><th scope="row">.*?</tr>', sheet, re.S)
        cells = [_texts("<t[hd].*?>(.*?)</t[hd]>", row) for row in rows]
        [name], [paragraph] = (
            _texts("<h2>(.*?)</h2>", sheet),
            _texts('<p id="para.*?>(.*?)</p>', sheet),
        )
        rows = {label: (now, before) for label, now, before in cells}
        sheets.append(ReadSheet(name, rows, paragraph, _texts("<dd>(.*?)</dd>", sheet)))
    return sheets


def smallest_printed_type(page):
    """In points, from the PDF itself, so that a page which shrank to fit is caught."""
    pdf = page.pdf(prefer_css_page_size=True)
    command = ["pdftohtml", "-xml", "-i", "-stdout", "-zoom", "3", "-noroundcoord", "-", "-"]
    sizes = re.findall(
        rb'<fontspec [^>]*size="([\d.]+)"', subprocess.check_output(command, input=pdf)
    )
    return min(map(float, sizes)) / 3


def printed_pages(page, with_own_margins=False):
    """The text of each sheet of paper, without its spaces.

    Safari before 18.2 ignores `@page`, and prints within margins of its own.
    """
    if with_own_margins:
        page.evaluate(WITH_MARGINS, "17mm 15mm")
    pdf = page.pdf(prefer_css_page_size=True)
    page.evaluate("document.adoptedStyleSheets = []")
    assert b"(A4)" in subprocess.check_output(["pdfinfo", "-"], input=pdf)
    text = subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode()
    return ["".join(sheet.split()) for sheet in text.split("\f")[:-1]]
