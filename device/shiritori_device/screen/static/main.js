// Draws whichever view the table's status calls for.

import { keepAwake } from "./awake.js";
import { $, fitText, show } from "./dom.js";
import { watchTable } from "./link.js";
import { drawPlay } from "./play.js";
import { dropSound, followSound, switchMicrophone } from "./sound.js";
import { drawStaff } from "./staff.js";
import { drawStart, resetStart } from "./start.js";
import { drawLookBack, writeClauses } from "./words.js";

const BLIP_MS = 1500; // a shorter break is not worth startling anyone
const FAREWELL_MS = 180000;
const SEASONS = ["winter", "spring", "summer", "autumn"];

let status = null;
// A session's last words. They stay up a while, so that the resident isn't shown the list of names.
let farewell = null;
let farewellTimer;
let offlineTimer = null;

function draw() {
  if (!status) return;
  document.documentElement.dataset.season = SEASONS[Math.floor(((new Date().getMonth() + 1) % 12) / 3)];
  switchMicrophone(status);
  const playing = status.session || status.alerts.length;
  const view = playing ? "play" : farewell === null ? "start" : "farewell";
  for (const name of ["start", "play", "farewell"]) show(`#${name}`, name === view);
  if (view === "start") drawStart(status);
  if (view === "play") drawPlay(status);
  if (view === "farewell") {
    drawLookBack("#farewell-look-back", farewell.words);
    writeClauses("#farewell-words", farewell.words.length ? [] : farewell.text);
  }
  drawStaff(status);
  fitText();
}

function onStatus(latest) {
  clearTimeout(offlineTimer);
  offlineTimer = null;
  $("#offline").close();
  status = latest;
  if (status.session) {
    const { wants, captions, look_back } = status.session;
    farewell = { words: look_back, text: wants === "nothing" ? captions.flatMap(({ text }) => text) : [] };
    clearTimeout(farewellTimer);
    farewellTimer = setTimeout(closeFarewell, FAREWELL_MS);
    resetStart();
  }
  keepAwake(status.session || status.alerts.length);
  followSound(status);
  draw();
}

function onLost() {
  dropSound();
  offlineTimer ??= setTimeout(() => $("#offline").showModal(), BLIP_MS);
}

function closeFarewell() {
  farewell = null;
  draw();
}

$("#farewell-close").onclick = closeFarewell;
addEventListener("redraw", draw);
addEventListener("resize", fitText);
watchTable(onStatus, onLost);
