// The middle of the screen: what is asked for, the hints, and the words so far.

import { $, element, fill, show, write } from "./dom.js";
import { drawLookBack, picture, pictured, plain, withFurigana, writeClauses } from "./words.js";

const SHOWN_CHAIN = 8;
const SHOWN_GATHERED = 30;

const QUESTIONS = {
  riddles: ["これは、", ["何", "なん"], "でしょう。"],
  proverbs: ["この", ["続", "つづ"], "きを、どうぞ。"],
};

const quoted = (opening) => `${opening}…`;

/** When the table had no word and changed the kana, there is none. */
const wordToFollow = ({ wanted, chain, follows_neighbour }) => wanted && (follows_neighbour || chain.at(-1)?.by_device) && chain.at(-1);

/** The card says what the answer is like: its kana or theme at first, and more with each hint. */
export function drawCard({ activity, wanted, hint, theme_name, theme_picture }) {
  const gathering = activity === "gathering";
  const { offer, opening } = hint ?? {};
  // Beside a clue, the theme's picture would be taken for the answer.
  const emoji = hint ? hint.picture : gathering && theme_picture;
  const [kana, smallKana] = wanted ?? "";
  const answer = offer || opening || wanted || (gathering && !hint?.picture && theme_name);
  show("#wanted-card", emoji || answer);
  $("#wanted-card").classList.toggle("ending", activity === "proverbs");
  $("#wanted-card").classList.toggle("naming", activity === "naming");
  const themed = theme_name && answer !== theme_name;
  fill("#wanted-theme", [themed, theme_name, theme_picture], () =>
    themed ? [picture(theme_picture), `お題：${theme_name}`] : [],
  );
  show("#wanted-picture", emoji);
  fill("#wanted-picture", emoji, () => [picture(emoji)]);
  show("#wanted", answer);
  fill("#wanted", answer, () => {
    if (answer && answer === wanted && !opening) {
      return [element("span", {}, kana, smallKana && element("small", {}, smallKana))];
    }
    const text = offer ? withFurigana(offer) : opening ? quoted(opening) : answer;
    return [element("span", { className: "word" }, text)];
  });
  const invitation = hint?.is_to_read ? "読んでみてください" : "ご一緒にどうぞ";
  const note = offer ? invitation : opening || wanted ? "で始まる言葉" : answer ? "思いつくままに" : "";
  write("#wanted-note", note);
}

/** What stays up after the table has spoken: its question, though advice on how to answer came last. */
function lastingCaption({ wants, captions }) {
  const question = ["question", "theme"].includes(wants) && captions.findLast(({ text }) => plain(text).includes("か。"));
  return question || captions.at(-1);
}

/** `caption` is the one being said, if any. */
export function drawStory(session, caption) {
  const { activity, wants, chain, posed, hint, look_back } = session;
  const own = caption?.word;
  const asking = wants === "word" && !own;
  const clued = posed.length || hint?.clue.length;
  // A clue stands alone once the table has come to it.
  const alone = asking && clued && !caption;
  writeClauses("#posed", alone ? posed : []);
  const question = hint?.offer ? [] : (QUESTIONS[activity] ?? []);
  writeClauses("#clue", !alone ? [] : hint?.clue.length ? hint.clue : question);
  writeClauses("#caption", alone ? [] : ((caption ?? lastingCaption(session))?.text ?? []));
  show("#take-offer", asking && hint?.offer && !hint.is_to_read);

  // A question gets the whole space, so that it is not taken to be about the last word.
  const spokenOf = own ?? (wants === "talk" && chain.findLast((word) => !word.by_device));
  show("#own-word", spokenOf);
  fill("#own-word", spokenOf, () => [spokenOf && pictured(spokenOf)]);
  drawLookBack("#look-back", own ? [] : look_back);

  const listing = asking && !clued && !hint?.offer && chain.length;
  const gathered = activity === "gathering" ? chain.slice(-SHOWN_GATHERED) : [];
  show("#gathered", listing && gathered.length);
  fill("#gathered", gathered, () => gathered.map((word) => element("li", {}, picture(word.picture), word.written)));

  const last = wordToFollow(session);
  // Newest first: the style sheet lays them out backwards, and drops the oldest that don't fit.
  const earlier = chain.slice(-SHOWN_CHAIN - 1, -1).reverse();
  for (const part of ["#chain", "#last-word"]) show(part, listing && last);
  fill("#chain", earlier, () => earlier.map(({ written }) => element("li", {}, written)));
  fill("#last-word", last, () => [last && pictured(last)]);
}

/** Above the choices and the board. Its height is fixed, so that a hint moves no button. */
export function drawReminder(session, whoseTurn) {
  const { posed, hint, theme_name, theme_picture } = session;
  const last = wordToFollow(session);
  const theme = theme_name && `お題：${theme_name}`;
  fill("#reminder-task", [posed, last, theme], () => {
    // There is room for furigana over one line, which a saying fits and a riddle doesn't.
    if (posed.length) return [session.activity === "proverbs" ? withFurigana({ text: posed }) : plain(posed)];
    if (session.activity === "naming") return ["名前は？"];
    return last ? [pictured(last), element("b", {}, "→")] : [picture(theme_picture), theme];
  });
  const { clue = [], opening, offer } = hint ?? {};
  // A lesson's picture is on the card, and its question needs the room.
  show("#reminder-hint", (hint && session.activity !== "course") || whoseTurn);
  fill("#reminder-hint", hint ?? whoseTurn, () => {
    if (!hint) return [whoseTurn];
    if (offer) return [session.activity === "naming" ? picture(hint.picture) : "たとえば", pictured(offer)];
    return [picture(hint.picture), plain(clue), opening && element("b", {}, `「${quoted(opening)}」`)];
  });
}

export function drawChoices({ choices, theme_choices }, answer) {
  const choice = (onclick, ...label) => element("button", { className: "steady fitted", onclick }, ...label);
  fill("#word-choices", choices, () =>
    choices.map((word) => choice(() => answer("word", { text: word.reading }), pictured(word))),
  );
  fill("#theme-choices", theme_choices, () =>
    theme_choices.map((theme) => choice(() => answer("theme", { text: theme.id }), picture(theme.picture), theme.name)),
  );
}
