// This page as the table's microphone and speaker. Whoever has the sound socket holds them.

import { kept, redraw } from "./dom.js";
import { openSocket } from "./link.js";
import { Microphone } from "./microphone.js";

const RATE = 16000;
const TAKEN_OVER = 4000;
const LEAD_SECONDS = 0.06; // room for a late chunk
const MAX_UNSENT_BYTES = RATE * 2; // sound older than a second would answer the wrong prompt

let socket = null;
let speaker = null;
let playedUntil = 0;
const queued = new Set();

const microphone = new Microphone(RATE, (frame) => {
  if (holdsSound() && socket.bufferedAmount < MAX_UNSENT_BYTES) socket.send(frame);
});

export function holdsSound() {
  return socket?.readyState === WebSocket.OPEN;
}

/** Takes the sound from any other page, and tries the microphone afresh. */
export async function takeSound() {
  kept.set("holdsSound", true);
  speaker ??= Object.assign(new AudioContext({ sampleRate: RATE }), { onstatechange: redraw });
  wake();
  if (microphone.state !== "on") microphone.turnOff();
  if (!socket) await connect();
  redraw();
}

function connect() {
  socket = openSocket("/screen/sound");
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => (data.byteLength ? play(new Int16Array(data)) : hush());
  socket.onclose = ({ code }) => {
    if (code === TAKEN_OVER) kept.set("holdsSound", false);
    dropSound();
    redraw();
  };
  return new Promise((done) => (socket.onopen = socket.onerror = done));
}

export function dropSound() {
  if (socket) socket.onclose = null;
  socket?.close();
  socket = null;
  microphone.turnOff();
  hush();
}

/** After a reload or a break, the page that held the sound takes it back unless another has. */
export function followSound({ sound_held }) {
  if (!socket && !sound_held && kept.get("holdsSound")) takeSound();
}

export function switchMicrophone({ microphone_wanted }) {
  if (holdsSound() && microphone_wanted) microphone.turnOn();
  else microphone.turnOff();
  // After a reload, a page that is listening may speak again without being touched.
  if (microphone.state === "on" && speaker.state === "suspended") wake();
}

/** A key of SOUND_PROBLEMS, or null. */
export function soundProblem({ session, sound_held }) {
  if (session.audio !== "browser") return null;
  if (!socket) return sound_held ? null : "nowhere";
  if (microphone.state === "opening") return null;
  if (speaker.state !== "running") return "muted";
  return ["on", "off"].includes(microphone.state) ? null : microphone.state;
}

function play(samples) {
  // A muted page must not save up old prompts for the moment that it is touched.
  if (speaker.state !== "running") return;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
  buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
  const source = new AudioBufferSourceNode(speaker, { buffer });
  source.connect(speaker.destination);
  source.onended = () => queued.delete(source);
  queued.add(source);
  if (playedUntil < speaker.currentTime) playedUntil = speaker.currentTime + LEAD_SECONDS;
  source.start(playedUntil);
  playedUntil += buffer.duration;
}

function hush() {
  for (const source of queued) source.stop();
  queued.clear();
  playedUntil = 0;
}

// A browser keeps a page silent until it has been touched.
function wake() {
  speaker?.resume();
  microphone.wake();
}
addEventListener("pointerup", wake);
addEventListener("keydown", wake);
