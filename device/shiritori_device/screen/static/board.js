// The 50-sound board. What is spelled so far survives a reload.

import { $, element, kept, redraw, show, write } from "./dom.js";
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
  ["", "濁点゛", "speck voiced", marked("\u3099")],
  ["", "半濁点゜", "speck half-voiced", marked("\u309a")],
  ["小", "ゃ・っ", "", resized],
  ["ー", "のばす", "", (letter) => `${letter}ー`],
];

// `given` is the kana that the board starts with, and `typed` is what the player has added.
let draft = kept.get("draft") ?? {};

function change(changes) {
  draft = { ...draft, ...changes };
  kept.set("draft", draft);
}

function spell(changes) {
  change(changes);
  stillHere();
  redraw();
}

const add = (letter) => spell({ typed: (draft.typed + letter).slice(0, MAX_LETTERS) });
const changeLast = (edit) =>
  spell(draft.typed ? { typed: draft.typed.replace(/.$/, edit) } : { given: "", typed: draft.given.replace(/.$/, edit) });

/** Some go on from the given kana and some spell the whole word: い and いかり is いかり, but も and も is もも. */
function spelled({ given, typed }, doubled) {
  const whole = given + typed;
  return typed.startsWith(given) && !doubled.some((word) => word.startsWith(whole)) ? typed : whole;
}

/** Letters belong to the turn in which they were spelled, and outlast a call or a question within it. */
export function followTurn({ turn, wanted }) {
  if (draft.turn !== turn) change({ turn, given: wanted ?? "", typed: "" });
}

export function drawBoard({ doubled, prompt }, onAnswered) {
  const text = spelled(draft, doubled);
  write("#spelled", text);
  show("#spelling-note", !draft.typed);
  write("#spelling-note", draft.given ? "は、もう入っています。続きをどうぞ" : "下の文字を、順に押してください");
  $("#send-spelled").disabled = !draft.typed;
  $("#send-spelled").onclick = async () => {
    if (!(await act("word", { text, via: "board", prompt }))) return;
    change({ turn: null });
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

$("#erase").onclick = () => changeLast(() => "");
$("#keys").append(
  ...[...ROWS.join("")].map((letter) =>
    letter.trim() ? element("button", { onclick: () => add(letter) }, letter) : element("span"),
  ),
  ...MARKS.map(([sign, name, className, edit]) =>
    element(
      "button",
      { className: "mark", onclick: () => changeLast(edit) },
      element("span", { className }, sign),
      element("small", {}, name),
    ),
  ),
);
