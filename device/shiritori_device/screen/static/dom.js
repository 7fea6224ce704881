// Small helpers for the page. Text always goes in as text, never as markup.

const TOAST_MS = 5000;
const SMALLEST_FIT = 0.2;

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function show(selector, shown) {
  $(selector).hidden = !shown;
}

export function write(selector, text) {
  fill(selector, text, () => [text]);
}

const filledWith = new WeakMap();

/** Rebuilds only when `data` changed, so that a button is not replaced under a finger. */
export function fill(selector, data, build) {
  const parent = $(selector);
  const key = JSON.stringify(data);
  if (filledWith.get(parent) === key) return;
  filledWith.set(parent, key);
  parent.replaceChildren(...build().filter(Boolean));
}

/** Shrinks long names, words and captions until they fit. Nothing is ever cut off. */
export function fitText() {
  for (const box of document.querySelectorAll(".fitted")) {
    if (!box.offsetParent) continue;
    for (let fit = 1; fit >= SMALLEST_FIT; fit *= 0.94) {
      box.style.setProperty("--fit", fit);
      if (box.scrollWidth <= box.clientWidth + 1 && box.scrollHeight <= box.clientHeight + 1) break;
    }
  }
}

export function options(selector, labels, chosen, choose) {
  fill(selector, [labels, chosen], () =>
    Object.entries(labels).map(([value, label]) =>
      element("button", { ariaPressed: value === chosen, onclick: () => choose(value) }, label),
    ),
  );
}

export function stepper(selector, label, { value, least, most, step = 1 }, change) {
  const [less, output, more] = $(selector).children;
  output.value = label;
  less.disabled = value <= least;
  more.disabled = value >= most;
  less.onclick = () => change(Math.max(least, value - step));
  more.onclick = () => change(Math.min(most, value + step));
}

let toastTimer;

export function toast(text) {
  const box = $("#toast");
  box.textContent = text;
  box.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.togglePopover(false), TOAST_MS);
}

/** Asks main.js to draw the page again. */
export function redraw() {
  dispatchEvent(new Event("redraw"));
}

/** What a reload must not lose. It lasts as long as the tab. */
export const kept = {
  get: (name) => JSON.parse(sessionStorage.getItem(name)),
  set: (name, value) => sessionStorage.setItem(name, JSON.stringify(value)),
};
