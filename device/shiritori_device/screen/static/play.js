// What the resident sees during a session, and while the table waits for staff.

import { drawBoard, followTurn } from "./board.js";
import { $, element, fill, kept, redraw, show, withFurigana, write, writeClauses } from "./dom.js";
import { act, post, stillHere } from "./link.js";
import { soundProblem, takeSound } from "./sound.js";
import { onHold, settle } from "./touch.js";
import { ACTIVITIES, SOUND_PROBLEMS, TROUBLES } from "./wording.js";

const SHOWN_CHAIN = 8;
const CALL_FAILED = "呼び出せませんでした。近くの職員さんに声をかけてください。";

// The parts that each scene shows. All others are hidden.
const TALK = ["#stage", "#story", "#repeat", "#finish", "#call"];
const SCENES = {
  nothing: TALK,
  question: [...TALK, "#answers"],
  theme: [...TALK, "#theme-choices"],
  word: [...TALK, "#wanted-card", "#hint", "#open-choices"],
  choices: ["#stage", "#wanted-card", "#word-choices", "#back", "#repeat", "#open-board", "#finish", "#call"],
  board: ["#board", "#back", "#send-spelled", "#call"],
  leaving: ["#leaving", "#call"],
  staff: ["#waiting", "#resume", "#stop", "#call"],
  alert: ["#waiting", "#answer-alert"],
};
const PARTS = new Set(Object.values(SCENES).flat());

let status;
// A scene that the player opened. It closes by itself when its turn is over.
let opened = kept.get("opened");

const turnOf = ({ turn, wants }) => `${turn} ${wants}`;

function open(scene) {
  opened = scene && { scene, turn: turnOf(status.session) };
  kept.set("opened", opened);
  if (scene) stillHere();
  redraw();
}

function answer(kind, details) {
  act(kind, { ...details, prompt: status.session.prompt });
  open(null);
}

function currentScene({ alerts, session }) {
  if (opened && (!session || opened.turn !== turnOf(session))) {
    opened = null;
    kept.set("opened", opened);
    settle();
  }
  return alerts.length ? "alert" : (opened?.scene ?? session.wants);
}

export function drawPlay(latest) {
  status = latest;
  const { session } = status;
  const scene = currentScene(status);
  if (session) followTurn(session);
  const waiting = SCENES[scene].includes("#waiting");
  for (const part of PARTS) show(part, SCENES[scene].includes(part));
  write("#turn", session ? heading(session, waiting) : "");
  show("#staff-open", session);
  show("#activity", !waiting);
  drawNotice(waiting);
  if (waiting) write("#waiting-title", scene === "alert" ? "職員さんを呼んでいます" : "ひと休みしています");
  else if (scene === "board") drawBoard(session, () => open(null));
  else drawStage(session);
}

function heading({ kind, names, whose_turn, wants }, waiting) {
  if (waiting) return "";
  const name = kind === "solo" ? names[0] : names[whose_turn];
  if (wants !== "word") return kind === "solo" && name ? name : "しりとり";
  if (kind === "together") return "みなさんの番です";
  return `${name || "あなた"}の番です`;
}

function drawNotice(waiting) {
  const problem = waiting ? null : soundProblem(status);
  const deaf = !waiting && status.troubles.find((trouble) => ["microphone", "models"].includes(trouble));
  const [message, remedy] = SOUND_PROBLEMS[problem] ?? [TROUBLES[deaf]];
  show("#play-notice", message);
  write("#play-notice span", message ?? "");
  show("#take-sound", remedy);
  write("#take-sound", remedy ?? "");

  // The sign never claims to listen when nothing can be heard.
  const unheard = (deaf || (problem && problem !== "muted")) && status.activity === "listening";
  const activity = unheard ? "touch" : status.activity;
  $("#activity").dataset.is = activity;
  write("#activity-name", ACTIVITIES[activity]);
}

function drawStage({ wants, wanted, chain, caption, choices, theme_name, theme_choices }) {
  const [kana, smallKana] = wanted || "？";
  fill("#wanted", wanted, () => [element("span", {}, kana, smallKana && element("small", {}, smallKana))]);
  write("#wanted-theme", theme_name && `お題：${theme_name}`);
  write("#wanted-note", wanted ? "で始まる言葉" : "好きな言葉をどうぞ");
  writeClauses("#caption", caption);

  const last = chain.at(-1);
  // Newest first: the style sheet lays them out backwards, and drops the oldest that don't fit.
  const earlier = chain.slice(-SHOWN_CHAIN - 1, -1).reverse();
  // A question gets the whole space, so that it is not taken to be about the last word.
  for (const part of ["#chain", "#last-word"]) show(part, last && wants === "word");
  fill("#chain", earlier, () => earlier.map(({ written }) => element("li", {}, written)));
  fill("#last-word", last, () => [last && withFurigana(last)]);

  const choice = (label, onclick) => element("button", { className: "steady fitted", onclick }, label);
  fill("#word-choices", choices, () =>
    choices.map((word) => choice(withFurigana(word), () => answer("word", { text: word.reading }))),
  );
  fill("#theme-choices", theme_choices, () =>
    theme_choices.map(({ id, name }) => choice(name, () => answer("theme", { text: id }))),
  );
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.onclick = () => answer(button.dataset.action);
}
$("#open-choices").onclick = () => open(status.session.choices.length ? "choices" : "board");
$("#open-board").onclick = () => open("board");
$("#finish").onclick = () => open("leaving");
$("#back").onclick = $("#stay").onclick = () => open(null);
$("#leave").onclick = () => {
  act("finish");
  open(null);
};
$("#call").onclick = () => post("/api/action", { kind: "call" }, CALL_FAILED);
$("#take-sound").onclick = takeSound;

onHold("#answer-alert", () => status.alerts.forEach(({ id }) => post(`/api/alerts/${id}/answer`, {})));
onHold("#stop", () => act("stop"));
onHold("#resume", async () => {
  if (status.session.audio === "browser" && !status.sound_held) await takeSound();
  act("resume");
});
