// Touch for hands that shake, linger or slide.

import { $, show, toast } from "./dom.js";

const SETTLE_MS = 450;
const SLOW_DOUBLE_TAP_MS = 1500;
const HOLD_MS = 1000;

let settleTimer;
let coverTimer;

/** A tap just after the screen has changed was aimed at what was there before. */
export function settle() {
  document.body.classList.add("settling");
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
}

/** A slow second tap would land on whatever has taken the button's place, so that stays covered. */
function cover(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  const place = Object.entries({ left, top, width, height });
  for (const [side, pixels] of place) $("#cover").style[side] = `${pixels}px`;
  show("#cover", true);
  clearTimeout(coverTimer);
  coverTimer = setTimeout(() => show("#cover", false), SLOW_DOUBLE_TAP_MS);
}

/** Staff controls need a press of one second. A key press is deliberate enough. */
export function onHold(selector, act) {
  const button = $(selector);
  let timer = null;
  const release = () => {
    clearTimeout(timer);
    timer = null;
    button.classList.remove("held");
  };
  button.onpointerdown = () => {
    release();
    button.classList.add("held");
    timer = setTimeout(() => {
      release();
      settle();
      act();
    }, HOLD_MS);
  };
  button.onpointerup = () => {
    if (timer) toast("職員用のボタンです。1秒ほど押し続けてください。");
    release();
  };
  button.onpointerleave = button.onpointercancel = release;
  button.onclick = (click) => click.detail === 0 && act();
}

addEventListener(
  "click",
  (click) => {
    const button = click.target.closest(".steady");
    if (!button) return;
    settle();
    cover(button);
  },
  true,
);

// Browsers make no click of a long or sliding touch, and both are how an old hand presses.
$("#play").addEventListener("touchend", (end) => {
  const button = end.target.closest("button");
  if (!button) return;
  if (end.cancelable) end.preventDefault();
  const { clientX, clientY } = end.changedTouches[0];
  const liftedInside = button.contains(document.elementFromPoint(clientX, clientY));
  if (liftedInside && !button.matches(".hold")) button.click();
});
$("#play").addEventListener("contextmenu", (menu) => menu.preventDefault());
