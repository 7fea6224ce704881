// Left open, this page gives way to a game or a call, and to the start screen after a while.

import { watchTable } from "./link.js";

const UNTOUCHED_MS = 180000;

let timer;

function goBack() {
  location.replace("/");
}

function stayLonger() {
  clearTimeout(timer);
  timer = setTimeout(goBack, UNTOUCHED_MS);
}

for (const touch of ["pointerdown", "keydown", "wheel"]) addEventListener(touch, stayLonger);
stayLonger();
watchTable(({ session, alerts }) => (session || alerts.length) && goBack(), () => {});
