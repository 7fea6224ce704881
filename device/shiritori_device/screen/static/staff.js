// The staff's panel. It closes by itself, so that it is never left in front of a resident.

import { $, element, fill, redraw, show, stepper, withFurigana, write } from "./dom.js";
import { act, stillHere } from "./link.js";
import { holdsSound, takeSound } from "./sound.js";
import { onHold } from "./touch.js";

const UNTOUCHED_MS = 20000;

const panel = $("#staff");
let closeTimer;
let session;

function keepOpen() {
  clearTimeout(closeTimer);
  closeTimer = setTimeout(() => panel.close(), UNTOUCHED_MS);
}

const finishWith = (kind, details) => () => {
  act(kind, details);
  panel.close();
};

export function drawStaff(status) {
  session = status.session;
  if (!session) panel.close();
  if (!panel.open) return;
  const { candidates, names, theme_name, recorded, wants } = session;
  const unrecorded = names.length > 1 ? "同意のない方は、記録されません" : "記録されません";
  write("#staff-session", [theme_name && `お題：${theme_name}`, !recorded && unrecorded].filter(Boolean).join("　"));
  $("#staff-pause").disabled = wants === "staff";
  $("#staff-skip").disabled = wants !== "word";
  $("#staff-undo").disabled = !session.can_undo || wants === "staff";
  show("#staff-sound", session.audio === "browser" && !holdsSound());

  const value = Math.round(session.volume * 10);
  stepper("#volume", `音量 ${value}`, { value, least: 1, most: 10 }, (level) => act("volume", { volume: level / 10 }));

  const chip = (label, onclick) => element("button", { className: "steady", onclick }, label);
  show("#corrections", candidates.length);
  fill("#corrections .chips", candidates, () =>
    candidates.map((word) => chip(withFurigana(word), finishWith("correct", { text: word.reading }))),
  );
  show("#credits", session.kind === "turns" && session.can_undo);
  fill("#credits .chips", names, () => names.map((name, position) => chip(name, finishWith("credit", { position }))));
}

onHold("#staff-open", () => {
  panel.showModal();
  keepOpen();
  stillHere();
  redraw();
});
panel.onpointerdown = panel.onkeydown = keepOpen;
$("#staff-close").onclick = () => panel.close();
$("#staff-sound").onclick = takeSound;
for (const kind of ["pause", "skip", "undo", "stop"]) $(`#staff-${kind}`).onclick = finishWith(kind);
