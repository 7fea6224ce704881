// The staff's panel. It closes by itself, so that it is never left in front of a resident.

import { $, element, fill, redraw, show, stepper, write } from "./dom.js";
import { act, stillHere } from "./link.js";
import { holdsSound, takeSound } from "./sound.js";
import { onHold, settle } from "./touch.js";
import { withFurigana } from "./words.js";

const UNTOUCHED_MS = 20000;
const STILL_HERE_MS = 2000; // shorter than any wait

const panel = $("#staff");
let closeTimer;
let session;

function keepOpen() {
  clearTimeout(closeTimer);
  closeTimer = setTimeout(() => panel.close(), UNTOUCHED_MS);
}

/** What is meant for one answer or turn must not land on the next. Stopping always holds. */
function steer(kind, details) {
  act(kind, { ...details, prompt: ["pause", "stop"].includes(kind) ? null : session.prompt });
}

const finishWith = (kind, details) => () => {
  steer(kind, details);
  panel.close();
};

export function drawStaff(status) {
  // An answer that comes in now changes what the buttons mean.
  if (panel.open && status.session?.turn !== session?.turn) settle();
  session = status.session;
  if (!session) panel.close();
  if (!panel.open) return;
  const { candidates, names, theme_name, recorded, wants, last_answer, credited } = session;
  const unrecorded = names.length > 1 ? "同意のない方は、記録されません" : "記録されません";
  write("#staff-session", [theme_name && `お題：${theme_name}`, !recorded && unrecorded].filter(Boolean).join("　"));
  $("#staff-pause").disabled = wants === "staff";
  $("#staff-skip").disabled = wants !== "word";
  $("#staff-undo").disabled = !last_answer;
  write("#staff-undo small", last_answer ? `「${last_answer.written}」` : "");
  show("#staff-sound", session.audio === "browser" && !holdsSound());

  const value = Math.round(session.volume * 10);
  stepper("#volume", `音量 ${value}`, { value, least: 1, most: 10 }, (level) => act("volume", { volume: level / 10 }));

  const chip = (label, onclick, ariaPressed = null) =>
    element("button", { className: "steady", onclick, ariaPressed }, label);
  const { away, lesson, kind } = session;
  show("#attendance", lesson && kind === "turns");
  fill("#attendance .chips", [names, away], () =>
    names.map((name, position) => {
      const here = !away.includes(position);
      return chip(here ? name : `${name}（不在）`, () => act(here ? "leave" : "arrive", { position }), here);
    }),
  );
  show("#corrections", candidates.length);
  fill("#corrections .chips", candidates, () =>
    candidates.map((word) => chip(withFurigana(word), finishWith("correct", { text: word.reading }))),
  );
  show("#credits", credited !== null);
  write("#credits h3", `「${last_answer?.written}」は、${names[credited]}の答えです。ほかの方なら、お名前を押します`);
  fill("#credits .chips", [names, credited], () =>
    names.map((name, position) => chip(name, () => steer("credit", { position }), position === credited)),
  );
}

onHold("#staff-open", () => {
  panel.showModal();
  keepOpen();
  stillHere();
  redraw();
});
setInterval(() => panel.open && session.wants !== "staff" && stillHere(), STILL_HERE_MS);
panel.onpointerdown = panel.onkeydown = keepOpen;
$("#staff-close").onclick = () => panel.close();
$("#staff-sound").onclick = takeSound;
for (const kind of ["pause", "skip", "undo", "stop"]) $(`#staff-${kind}`).onclick = finishWith(kind);
