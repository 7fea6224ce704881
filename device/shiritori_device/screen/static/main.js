// Draws whichever view the table's status calls for.

import { $, fitText, show, writeClauses } from "./dom.js";
import { watchTable } from "./link.js";
import { drawPlay } from "./play.js";
import { dropSound, followSound, switchMicrophone } from "./sound.js";
import { drawStaff } from "./staff.js";
import { drawStart, resetStart } from "./start.js";

const BLIP_MS = 1500; // a shorter break is not worth startling anyone

let status = null;
// A session's last words. They stay up, so that nobody is left facing the list of names.
let farewell = null;
let offlineTimer = null;

function draw() {
  if (!status) return;
  switchMicrophone(status);
  const playing = status.session || status.alerts.length;
  const view = playing ? "play" : farewell === null ? "start" : "farewell";
  for (const name of ["start", "play", "farewell"]) show(`#${name}`, name === view);
  if (view === "start") drawStart(status);
  if (view === "play") drawPlay(status);
  if (view === "farewell") writeClauses("#farewell-words", farewell);
  drawStaff(status);
  fitText();
}

function onStatus(latest) {
  clearTimeout(offlineTimer);
  offlineTimer = null;
  $("#offline").close();
  status = latest;
  if (status.session) {
    farewell = status.session.wants === "nothing" ? status.session.caption : "";
    resetStart();
  }
  followSound(status);
  draw();
}

function onLost() {
  dropSound();
  offlineTimer ??= setTimeout(() => $("#offline").showModal(), BLIP_MS);
}

$("#farewell-close").onclick = () => {
  farewell = null;
  draw();
};
addEventListener("redraw", draw);
addEventListener("resize", fitText);
watchTable(onStatus, onLost);
