"""Measures what Chromium really draws, in every state of the screen."""

import pytest

from shiritori_device.sound.browser import BrowserLink
from support.screen import LARGE, SMALL, Device, open_page
from support.screen_states import STATES, StagedTable, fill_home, visit_states

LEAST_CONTRAST = 7
LEAST_TEXT_PX = 13
LEAST_RESIDENTS_TEXT_PX = 18
LEAST_BUTTON_PX = 44
RESIDENTS_TEXT = "#turn, #story, #wanted-card, #reminder, #spelling, #farewell, footer"
UPRIGHT = {"width": 480, "height": 800}
SEASONS = ("spring", "summer", "autumn", "winter")

MEASURE = """([residentsText, season]) => {
    document.documentElement.dataset.season = season;
    const top = document.querySelector("dialog[open]") ?? document.body;
    const shown = [...top.querySelectorAll("*")].filter((each) => each.checkVisibility());
    const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
        .map((part) => part / 255)
        .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0);
    const behind = (each) => {
        const colour = getComputedStyle(each).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(each.parentElement) : colour;
    };
    const texts = shown.flatMap((each) => {
        const nodes = [...each.childNodes].filter((node) => node.data?.trim());
        if (!nodes.length) return [];
        const style = getComputedStyle(each);
        const [dark, light] = [style.color, behind(each)].map(luminance).sort((a, b) => a - b);
        const range = new Range();
        range.selectNodeContents(each);
        const ink = range.getBoundingClientRect();
        const frame = each.closest("button, .fitted, dialog, main").getBoundingClientRect();
        const outside = ink.left < frame.left - 2 || ink.right > frame.right + 2
            || ink.top < frame.top - 2 || ink.bottom > frame.bottom + 2;
        return {
            text: each.textContent,
            contrast: (light + 0.05) / (dark + 0.05),
            px: parseFloat(style.fontSize),
            forResidents: Boolean(each.closest(residentsText)),
            cut: outside && !each.closest(".scrolls, #units"),
            broken: each.closest(".pictured, .word, #gathered, #chain") && nodes.some((node) => {
                range.selectNodeContents(node);
                return range.getClientRects().length > 1;
            }),
            kanaUnderFurigana: each.matches("rt")
                && !/\\p{Script=Han}/u.test(each.previousSibling.textContent),
        };
    });
    const buttons = shown.filter((each) => each.matches("button"))
        .map((each) => [each.textContent, Math.min(each.offsetWidth, each.offsetHeight)]);
    return { texts, buttons };
}"""


def faults_on(page):
    # Seasons change only the colours, so they are tried at one size.
    seasons = SEASONS if page.viewport_size == SMALL else SEASONS[:1]
    return [fault for season in seasons for fault in faults_in(season, page)]


def faults_in(season, page):
    measured = page.evaluate(MEASURE, [RESIDENTS_TEXT, season])
    assert measured["texts"]
    for text in measured["texts"]:
        least_px = LEAST_RESIDENTS_TEXT_PX if text["forResidents"] else LEAST_TEXT_PX
        is_faint = text["contrast"] < LEAST_CONTRAST or text["px"] < least_px
        if is_faint or text["cut"] or text["broken"] or text["kanaUnderFurigana"]:
            yield text
    yield from (button for button in measured["buttons"] if button[1] < LEAST_BUTTON_PX)


@pytest.mark.parametrize("size", [SMALL, LARGE, UPRIGHT], ids=["800x480", "1280x800", "480x800"])
def test_every_state_is_legible_and_nothing_is_cut_off(browser, settings, db, size):
    async def parts(stack):
        return StagedTable(), BrowserLink()

    fill_home(db)
    with (
        Device(settings, parts) as device,
        open_page(browser, device.origin, viewport=size) as page,
    ):
        faults = {"welcome": faults_on(page)}
        faults |= {state: faults_on(page) for state in visit_states(device, page)}
    assert faults.keys() > STATES.keys()
    assert {state: found for state, found in faults.items() if found} == {}
