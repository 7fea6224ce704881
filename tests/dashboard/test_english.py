import re
from datetime import datetime

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

from shiritori_core.activities import NAMES
from shiritori_core.credits import load_credits
from shiritori_dashboard.web.language import PACKAGE
from support.played import JAPAN, add_resident, add_session, said

SOURCES = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
KEYWORDS = DEFAULT_KEYWORDS | {"lazy_gettext": None, "_l": None}


def phrases():
    found = extract_from_dir(PACKAGE, SOURCES, {"**.html": {"silent": "false"}}, KEYWORDS)
    used = {phrase if isinstance(phrase, str) else phrase[0]: path for path, _, phrase, *_ in found}
    used |= dict.fromkeys(NAMES.values(), "activities.py")
    sections = load_credits()["sections"]
    return used | {each[part]: "credits.toml" for each in sections for part in ("title", "use")}


def translations():
    for path in sorted(PACKAGE.rglob("*.po")):
        with path.open(encoding="utf-8") as file:
            for message in read_po(file, abort_invalid=True):
                if message.pluralizable:
                    yield message.id[0], message.string[-1]
                elif message.id:
                    yield message.id, message.string


def test_every_phrase_has_its_english_and_none_is_left_over():
    used = phrases()
    translated = {japanese for japanese, english in translations() if english}
    assert len(used) > 50
    assert {phrase: path for phrase, path in used.items() if phrase not in translated} == {}
    assert translated - used.keys() == set()


def test_english_uses_only_the_placeholders_of_the_japanese():
    for japanese, english in translations():
        assert set(re.findall(r"%\(\w+\)", english)) <= set(re.findall(r"%\(\w+\)", japanese))


def test_a_phrase_has_one_english():
    seen = {}
    for japanese, english in translations():
        assert seen.setdefault(japanese, english) == english, japanese


def test_the_switch_changes_the_language_and_comes_back(client):
    page = client.get("/language/en?next=/settings", follow_redirects=True)
    assert "<h1>Settings</h1>" in page.text
    assert "<h1>設定</h1>" in client.get("/language/ja?next=/settings", follow_redirects=True).text


def test_built_in_themes_are_named_in_english_and_the_homes_own_as_they_are(client, db):
    hana = add_resident(db)
    add_session(db, [hana], [said("りんご")], now := datetime.now(JAPAN))
    add_session(db, [hana], [said("みこし")], now, theme_id="ours", theme_name="町のお祭り")
    page = client.get(f"/language/en?next=/residents/{hana.id}", follow_redirects=True).text
    assert "Food" in page and "食べ物" not in page
    assert "町のお祭り" in page
