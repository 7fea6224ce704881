// Touch for hands that shake, linger or slide.

import { $, show, toast } from "./dom.js";

const SETTLE_MS = 450;
const SLOW_DOUBLE_TAP_MS = 1500;
const HOLD_MS = 1000;
const SCROLLED_PX = 24; // a list that has moved further was being scrolled, not pressed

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
const pressable = (event) => event.target.closest("button, .button");
const pressedAt = new WeakMap();
addEventListener("touchstart", (start) => {
  const button = pressable(start);
  if (button) pressedAt.set(button, button.getBoundingClientRect());
});
addEventListener("touchend", (end) => {
  const button = pressable(end);
  if (!pressedAt.has(button)) return;
  if (end.cancelable) end.preventDefault();
  const { clientX, clientY } = end.changedTouches[0];
  const liftedInside = button.contains(document.elementFromPoint(clientX, clientY));
  const [before, now] = [pressedAt.get(button), button.getBoundingClientRect()];
  const scrolled = Math.hypot(now.x - before.x, now.y - before.y) > SCROLLED_PX;
  if (liftedInside && !scrolled && !button.matches(".hold")) button.click();
});
addEventListener("contextmenu", (menu) => (pressable(menu) || menu.target.closest("#play")) && menu.preventDefault());
