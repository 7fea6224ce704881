// Shows a reply one caption at a time, at about the pace of the voice.

import { redraw } from "./dom.js";

const LETTER_MS = 125; // of the reading, at a speed of 1
const PAUSE_MS = { "、": 220, "。": 450, "？": 450 };
const LEAST_MOMENT_MS = 2500; // for the player's own word

let reply = null;
let timer;

function duration({ text, word }, speed) {
  const letters = [...text.map((part) => (typeof part === "string" ? part : part[1])).join("")];
  const spoken = letters.reduce((sum, letter) => sum + (PAUSE_MS[letter] ?? LETTER_MS / speed), 0);
  return Math.max(spoken, word ? LEAST_MOMENT_MS : 0);
}

function turnTo(index, { captions, speed }) {
  clearTimeout(timer);
  reply.index = index;
  if (index >= captions.length) return;
  timer = setTimeout(() => {
    turnTo(index + 1, { captions, speed });
    redraw();
  }, duration(captions[index], speed));
}

/** The caption that is being said, or undefined once the whole reply has been. */
export function captionNow({ session, activity }) {
  const key = `${session.id} ${session.prompt}`;
  const speaking = activity === "speaking";
  if (reply?.key !== key) {
    // A page that has just loaded doesn't go through a reply that is already over.
    const over = !reply && !speaking;
    reply = { key, began: false };
    turnTo(over ? Infinity : 0, session);
  }
  if (speaking && !reply.began) {
    reply.began = true;
    if (reply.index === 0) turnTo(0, session);
  }
  const listening = ["listening", "hearing"].includes(activity);
  if (listening && reply.began && !session.captions[reply.index]?.word) turnTo(Infinity, session);
  return session.captions[reply.index];
}
