"""A resident's own words and photos, as a caregiver sets them up."""

import json
import re
import wave
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.records.practice import (
    LARGEST_PHOTO,
    MOST_WORDS,
    first_cue,
    photo_of,
    practice_words,
)
from shiritori_core.records.residents import save_resident
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.residents.practice import forms, photos
from shiritori_dashboard.residents.privacy.export import export_resident
from support.appliance import files_holding
from support.backups import backed_up, restore
from support.played import add_resident
from support.practice import add_word, phone_photo

HEIC = Path(__file__).with_name("turned.heic")  # `phone_photo`, saved by pillow-heif
TYPED = {
    "written": "美沙緒",
    "reading": "ミサオ",
    "question": "娘さんは？",
    "meaning": "<横浜>の方",
}


@pytest.fixture
def hana(db, monkeypatch):
    monkeypatch.setattr(forms, "in_dictionary_process", lambda job, sent: job(sent))
    return add_resident(db)


def send(client, resident, photo=None, path="", **fields):
    data = TYPED | fields | ({"photo": (BytesIO(photo), "IMG_1.JPG")} if photo else {})
    return client.post(f"/residents/{resident.id}/practice{path}", data=data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIC"])
def test_a_photo_is_stored_upright_small_and_bare(kind):
    sent = HEIC.read_bytes() if kind == "HEIC" else phone_photo(kind)
    stored = photos.stored_photo(sent)
    image = Image.open(BytesIO(stored))
    assert image.size == (480, 640)
    assert image.getpixel((240, 50))[0] > 200 and image.getpixel((240, 600))[2] > 200
    assert b"PhoneMaker" in sent and b"PhoneMaker" not in stored
    assert [name for name, _ in image.applist] == ["APP0"]


def test_even_a_photo_of_noise_is_small_enough():
    noise = Image.frombytes("RGB", (640, 640), Random(0).randbytes(640 * 640 * 3))
    noise.save(sent := BytesIO(), "PNG")
    assert len(photos.stored_photo(sent.getvalue())) <= LARGEST_PHOTO


@pytest.mark.slow
def test_a_word_is_added_once_with_its_photo_which_needs_a_login(app, client, db):
    hana, other = add_resident(db), add_resident(db, "森 茂")
    for _ in range(2):
        assert send(client, hana, HEIC.read_bytes(), form_id="a").status_code == 302
    (word,) = practice_words(db, hana.id)
    assert (word.written, word.reading, word.has_photo) == ("美沙緒", "みさお", True)
    address = f"/residents/{hana.id}/practice/{word.id}/photo"
    photo = client.get(address)
    assert (photo.mimetype, photo.headers["Cache-Control"]) == ("image/jpeg", "no-store")
    assert app.test_client().get(address).location.startswith("/login")
    assert client.get(address.replace(hana.id, other.id)).status_code == 404


def many_pixels():
    Image.new("1", (9000, 9000)).save(sent := BytesIO(), "PNG")
    return sent.getvalue()


@pytest.mark.parametrize(
    ("photo", "message"),
    [
        (lambda: b"%PDF-1.4", photos.NO_PICTURE),
        (lambda: phone_photo()[:4000], photos.NO_PICTURE),
        (lambda: HEIC.read_bytes()[:-200], photos.NO_PICTURE),
        (lambda: bytes(photos.MOST_MEGABYTES * 2**20 + 1), photos.TOO_LARGE),
        (many_pixels, photos.TOO_LARGE),
    ],
)
def test_a_refused_file_is_explained_and_loses_nothing_typed(client, db, hana, photo, message):
    page = send(client, hana, photo()).text
    for text in (message, "美沙緒", "みさお", "娘さんは？", "&lt;横浜&gt;"):
        assert text in page
    assert practice_words(db, hana.id) == []


def test_a_form_that_is_refused_for_its_words_keeps_the_photo(client, db, hana):
    page = send(client, hana, phone_photo(), reading="").text
    assert "読みは、かなで" in page
    send(client, hana, held=re.search('name="held" value="(.+?)"', page)[1])
    assert practice_words(db, hana.id)[0].has_photo


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"written": "つえ", "reading": "ツエ"}, "同じ読み"),
        ({"question": "", "meaning": ""}, "写真を選ぶか"),
        ({"question": "美沙緒さんですか"}, "答えの言葉が入っています"),
    ],
)
def test_a_word_that_could_not_be_practised_is_refused(client, db, hana, fields, message):
    add_word(db, hana, "杖", "つえ")
    assert message in send(client, hana, **fields).text
    assert len(practice_words(db, hana.id)) == 1


def test_a_word_of_a_theme_needs_nothing_else_and_a_full_list_takes_no_more(client, db, hana):
    for number in range(1, MOST_WORDS):
        add_word(db, hana, reading="か" * number)
    assert send(client, hana, written="ﾊﾞﾅﾅ", reading="", question="", meaning="").location
    assert "30語まで" in send(client, hana).text


def test_two_staff_change_one_word_and_neither_undoes_the_other(client, carer_client, db, hana):
    word = add_word(db, hana, question="娘さんは？")
    drawn = {name: asdict(word)[name] for name in TYPED}
    both = {"path": f"/{word.id}", "seen": json.dumps(drawn), **drawn}
    send(client, hana, **both | {"meaning": "ご長女です"})
    send(carer_client, hana, **both | {"question": "どなたですか"})
    (now,) = practice_words(db, hana.id)
    assert (now.meaning, now.question) == ("ご長女です", "どなたですか")
    assert photo_of(db, hana.id, word.id) == b"her photo"
    send(client, hana, **both, without_photo="y")
    assert photo_of(db, hana.id, word.id) is None
    send(client, hana, path=f"/{word.id}/delete")
    assert practice_words(db, hana.id) == []


@pytest.mark.slow
def test_staff_hear_a_word_with_no_table_running(client, db, hana):
    word = add_word(db, hana)
    sound = client.get(f"/residents/{hana.id}/practice/{word.id}/voice").data
    with wave.open(BytesIO(sound)) as file:
        assert 0.3 < file.getnframes() / file.getframerate() < 2


def test_a_refusal_deletes_the_list_and_no_restore_or_open_form_brings_it_back(
    client, db, settings, hana
):
    other = add_resident(db, "森 茂")
    add_word(db, hana)
    kept = add_word(db, other, "ポロン", "ぽろん")
    send(client, hana, path="/cue", first_cue=2)
    assert first_cue(db, hana.id) == 2
    backup = backed_up(settings, db)
    send(client, other, path=f"/{kept.id}/delete")
    save_resident(db, hana.model_copy(update={"consent": "refused"}))
    assert "保存しません" in send(client, hana).text
    assert (practice_words(db, hana.id), first_cue(db, hana.id)) == ([], 0)
    restore(settings, backup)
    assert (practice_words(db, hana.id), practice_words(db, other.id)) == ([], [kept])
    assert photo_of(db, other.id, kept.id) == b"her photo"


def test_a_list_is_merged_exported_and_erased_with_its_resident(db, settings, hana):
    twin = add_resident(db)
    add_word(db, hana), add_word(db, twin), add_word(db, twin, "ポロン", "ぽろん")
    merge_residents(db, hana.id, twin.id)
    exported = export_resident(db, hana)["practice_words"]
    assert sorted(row["written"] for row in exported) == ["ポロン", "美沙緒"]
    assert erase_resident(settings, db, hana)
    for trace in ("美沙緒", exported[0]["photo"]):
        assert files_holding(settings.home, trace) == []


def test_her_name_and_photo_leave_her_husbands_list_when_she_is_deleted(db, settings, hana):
    husband = add_resident(db, "森 茂")
    add_word(db, husband, hana.name, "たかはしはな")
    kept = add_word(db, husband)
    erase_resident(settings, db, hana)
    assert practice_words(db, husband.id) == [kept]


def test_practice_is_not_started_for_a_group(client, hana):
    start = {"residents": hana.id, "guests": 1, "activity": "naming", "minutes": 10}
    assert "おひとりで行います" in client.post("/start", data=start | {"group": "together"}).text
