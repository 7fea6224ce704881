// Keeps each report to one A4 page, by measuring it as it would be printed.
const FEWEST_NOTES = 4;
const FEWEST_WORDS = 8;
const SLACK_PIXELS = 20; // A printer may break a line earlier than the screen does.

// Takes one step at a time, from what is missed least. The paragraph is what a conference reads.
function* abridgements(sheet) {
  const all = (selector) => [...sheet.querySelectorAll(selector)];

  function countLeftOut(part) {
    const count = part.closest("section").querySelector("[data-left-out]");
    Object.assign(count, { hidden: false, textContent: count.textContent.replace(/\d+/, (number) => +number + 1) });
  }

  function dropOldestNotes(fewest) {
    const days = all(".notes dt");
    const tops = days.map((day) => day.offsetTop);
    const needed = overflow(sheet);
    for (const day of days.filter((_, index) => index < days.length - fewest && tops[index] - tops[0] < needed)) {
      countLeftOut(day);
      day.nextElementSibling.remove();
      day.remove();
    }
  }

  yield sheet.classList.add("small-type");
  yield sheet.classList.add("two-line-notes");
  yield dropOldestNotes(FEWEST_NOTES);
  const [left, right] = all(".practice tbody");
  for (const word of all(".practice tbody tr").slice(FEWEST_WORDS).reverse()) {
    countLeftOut(word);
    word.remove();
    if (left.rows.length > right.rows.length + 1) yield right.prepend(left.lastElementChild);
  }
  yield sheet.classList.add("one-line-notes");
  sheet.querySelector(".abridged").hidden = false;
  for (const selector of [".minor", ".compared tbody td small", "section:has(.practice)", ".summary"]) {
    yield all(selector).forEach((part) => part.classList.add("no-print"));
  }
  yield dropOldestNotes(0);
}

function overflow(sheet) {
  const notes = sheet.querySelector(".notes");
  return notes.lastElementChild.getBoundingClientRect().bottom + SLACK_PIXELS - notes.getBoundingClientRect().bottom;
}

// The rules for paper apply only while this runs, so the screen never shows them.
const scrolled = scrollY;
const media = [...document.styleSheets].flatMap(({ cssRules }) => [...cssRules].flatMap((rule) => rule.media ?? []));
const queries = media.map(({ mediaText }) => mediaText);
for (const each of media) each.mediaText = each.mediaText === "print" ? "all" : "not all";
// All are measured, and then all are changed, since each measure after a change lays out the page.
let unfit = [...document.querySelectorAll(".sheet")].map((sheet) => ({ sheet, steps: abridgements(sheet) }));
while (unfit.length) unfit = unfit.filter(({ sheet }) => overflow(sheet) > 0).filter(({ steps }) => !steps.next().done);
media.forEach((each, index) => (each.mediaText = queries[index]));
scrollTo(0, scrolled);
