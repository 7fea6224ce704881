"""From a caregiver's phone to the resident's screen."""

from playwright.sync_api import expect

from support.dashboard import PHONE, assert_accessible
from support.played import add_resident
from support.practice import phone_photo
from support.screen import open_page, tap

expect.set_options(timeout=60_000)


def test_a_word_is_set_up_on_a_phone_and_practised_by_touch(page, browser, device, db):
    hana = add_resident(db)
    page.set_viewport_size(PHONE)
    page.goto(f"/residents/{hana.id}/practice")
    photo = {"name": "IMG_1.JPG", "mimeType": "image/jpeg", "buffer": phone_photo()}
    page.get_by_label("写真", exact=True).set_input_files(photo)
    page.get_by_label("言葉・お名前").fill("美沙緒")
    page.get_by_label("読み（かな）").fill("みさお")
    tap(page, "この言葉を追加する")
    with page.expect_response("**/voice"):
        tap(page, "読み上げを聞く")
    expect(page.get_by_role("button", name="読み上げを聞く")).to_be_enabled()
    expect(page.locator("#no-voice")).to_be_hidden()
    assert_accessible(page)

    with open_page(browser, device.address) as screen:
        for name in (hana.name, "言葉の練習", "言葉の練習をする", "はじめる", "はい"):
            tap(screen, name)
        shown = screen.locator("#wanted-picture img")
        expect(shown).to_have_js_property("naturalHeight", 640)
        tap(screen, "選んで答える")
        expect(shown).to_be_visible()
        tap(screen, "美沙緒")
        expect(shown).to_have_count(0)
