// How words, pictures and sentences are set.

import { element, fill, show } from "./dom.js";

const CLAUSE_END = /[、。？！][」』]?$/;
const CLOSING = /^[」』]/;
const AFTER_KANA = /(?![おご])[ぁ-ヶー]$/;
const LEADS_KANJI = /^[おご]$/;
const BETWEEN_PHRASES = /(?<=[、。？！][」』]?)(?![」』])|(?<=[はがのをにへでとも])(?=[おご]$)/;

const ruby = (written, reading) => element("ruby", {}, element("span", {}, written), element("rt", {}, reading));

/** An emoji, or the address of a photo. */
export function picture(emoji) {
  if (emoji?.startsWith?.("/")) return element("img", { className: "picture", src: emoji, alt: "写真" });
  return emoji && element("span", { className: "picture", ariaHidden: true }, emoji);
}

/** A word on one line, with readings over its kanji. */
export function withFurigana({ text }) {
  const parts = text.map((part) => (typeof part === "string" ? part : ruby(...part)));
  return element("span", { className: "spelt" }, ...parts);
}

export function pictured(word) {
  return element("span", { className: "pictured" }, picture(word.picture), withFurigana(word));
}

// A text is a list of strings and [kanji, reading] pairs.
export const plain = (text) => text.map((part) => (typeof part === "string" ? part : part[0])).join("");

const unbroken = (...parts) => element("span", { className: "clause" }, ...parts);

/** Lines break between clauses where they can, and else before a kanji, so that 始まる stays whole. */
function clauses(text) {
  const pieces = text.flatMap((part) => (typeof part === "string" ? part.split(BETWEEN_PHRASES) : [part]));
  const made = [];
  let before = "";
  for (const piece of pieces) {
    const kanji = typeof piece !== "string";
    if (!made.length || (CLAUSE_END.test(before) && !CLOSING.test(piece))) made.push(unbroken(unbroken()));
    else if ((kanji && AFTER_KANA.test(before)) || LEADS_KANJI.test(piece)) made.at(-1).append(unbroken());
    made.at(-1).lastChild.append(kanji ? ruby(...piece) : piece);
    before = plain([piece]);
  }
  return made;
}

export function writeClauses(selector, text) {
  show(selector, text.length);
  fill(selector, text, () => clauses(text));
}

export function drawLookBack(selector, words) {
  show(selector, words.length);
  fill(selector, words, () =>
    words.map((word) => element("li", { className: "card" }, pictured(word))),
  );
}
