// The 50-sound board. What is spelled so far survives a reload.

import { $, element, kept, redraw, write } from "./dom.js";
import { act, stillHere } from "./link.js";

const ROWS = [
  "あいうえお", "かきくけこ", "さしすせそ", "たちつてと", "なにぬねの",
  "はひふへほ", "まみむめも", "や　ゆ　よ", "らりるれろ", "わ　を　ん",
];
const LARGE = "あいうえおつやゆよわ";
const SMALL = "ぁぃぅぇぉっゃゅょゎ";
const MAX_LETTERS = 20;
const TREMOR_MS = 250;

/** Adds a voiced mark to the letter or takes it off, if the letter can have one. */
const marked = (mark) => (letter) => {
  const [plain, present] = letter.normalize("NFD");
  const changed = present === mark ? plain : (plain + mark).normalize("NFC");
  return changed.length === 1 ? changed : letter;
};
const resized = (letter) => SMALL[LARGE.indexOf(letter)] ?? LARGE[SMALL.indexOf(letter)] ?? letter;

const MARKS = [
  ["゛", "濁点", marked("\u3099")],
  ["゜", "半濁点", marked("\u309a")],
  ["小", "ゃ・っ", resized],
  ["ー", "のばす", (letter) => `${letter}ー`],
];

let draft = kept.get("draft") ?? {};

function spell(text) {
  draft.text = text.slice(0, MAX_LETTERS);
  draft.touched = true;
  kept.set("draft", draft);
  stillHere();
  redraw();
}

/** Letters belong to the turn in which they were spelled. A new one starts from its kana. */
export function followTurn({ turn, wanted }) {
  if (draft.turn === turn) return;
  draft = { turn, text: wanted ?? "", touched: false };
  kept.set("draft", draft);
}

export function drawBoard(session, onAnswered) {
  write("#spelled", draft.text);
  $("#send-spelled").disabled = !draft.text || !draft.touched;
  $("#send-spelled").onclick = async () => {
    if (!(await act("word", { text: draft.text, via: "board", prompt: session.prompt }))) return;
    draft = {};
    kept.set("draft", draft);
    onAnswered();
  };
}

// The same key again at once is a shaking finger. ささ and もも take longer than that.
let lastPress = null;
$("#board").addEventListener(
  "click",
  (press) => {
    const key = press.target.closest("button");
    if (key === lastPress?.key && press.timeStamp - lastPress.at < TREMOR_MS) press.stopPropagation();
    lastPress = { key, at: press.timeStamp };
  },
  true,
);

$("#erase").onclick = () => spell(draft.text.slice(0, -1));
$("#keys").append(
  ...[...ROWS.join("")].map((letter) =>
    letter.trim() ? element("button", { onclick: () => spell(draft.text + letter) }, letter) : element("span"),
  ),
  ...MARKS.map(([sign, name, change]) =>
    element(
      "button",
      { className: "mark", onclick: () => spell(draft.text.replace(/.$/, change)) },
      sign,
      element("small", {}, name),
    ),
  ),
);
