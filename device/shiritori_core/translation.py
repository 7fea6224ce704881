"""Text for staff is written in Japanese. Its English is in the `.po` files beside the code."""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations


@cache
def english_in(package: Path) -> Translations:
    """Compiled in memory, so that there is no build step."""
    catalog = Catalog(locale="en")
    for path in sorted(package.rglob("*.po")):
        with path.open(encoding="utf-8") as file:
            for message in read_po(file, locale="en", abort_invalid=True):
                if message.id:
                    catalog[message.id] = message
    compiled = BytesIO()
    write_mo(compiled, catalog)
    return Translations(BytesIO(compiled.getvalue()))
