// What the resident sees during a session, and while the table waits for staff.

import { drawBoard, followTurn } from "./board.js";
import { captionNow } from "./captions.js";
import { $, kept, redraw, show, write } from "./dom.js";
import { act, post, stillHere } from "./link.js";
import { soundProblem, takeSound } from "./sound.js";
import { drawCard, drawChoices, drawReminder, drawStory } from "./stage.js";
import { onHold, settle } from "./touch.js";
import { ACTIVITIES, CUT_OFF, SOUND_PROBLEMS, TROUBLES } from "./wording.js";

const CALL_FAILED = "呼び出せませんでした。近くの職員さんに声をかけてください。";

// The parts that each scene shows. All others are hidden.
const TALK = ["#stage", "#story", "#repeat", "#finish", "#call"];
const CHOOSING = ["#reminder", "#stage", "#wanted-card", "#word-choices"];
const SCENES = {
  nothing: ["#stage", "#story", "#call"],
  question: [...TALK, "#answers"],
  theme: [...TALK, "#theme-choices"],
  talk: [...TALK, "#answers", "#go-on"],
  word: [...TALK, "#wanted-card", "#hint", "#pass", "#open-choices"],
  choices: [...CHOOSING, "#back", "#pass", "#repeat", "#open-board", "#finish", "#call"],
  board: ["#reminder", "#board", "#back", "#send-spelled", "#call"],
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
  // The board waits out a call or a pause.
  const resting = session?.wants === "staff" && opened?.scene === "board";
  if (opened && !resting && (!session || opened.turn !== turnOf(session))) {
    opened = null;
    kept.set("opened", opened);
    settle();
  }
  if (alerts.length) return "alert";
  return opened && !resting ? opened.scene : session.wants;
}

export function drawPlay(latest) {
  status = latest;
  const { session } = status;
  const scene = currentScene(status);
  if (session?.wants === "word") followTurn(session);
  const waiting = SCENES[scene].includes("#waiting");
  const caption = session && captionNow(status);
  // The player's own word has the stage to itself for a moment.
  const moment = caption?.word && SCENES[scene].includes("#story");
  const offstage = moment ? ["#wanted-card", "#answers"] : session?.yes_or_no ? [] : ["#answers"];
  for (const part of PARTS) show(part, SCENES[scene].includes(part) && !offstage.includes(part));
  write("#turn", session && !waiting ? heading(session, moment) : "");
  show("#staff-open", session);
  show("#next", session?.lesson && !waiting && session.state !== "finished");
  // In a lesson, 次へ is the staff's.
  write("#go-on", session?.lesson ? "続ける" : "次へ");
  show("#activity", !waiting);
  drawNotice(waiting);
  if (waiting) write("#waiting-title", scene === "alert" ? "職員さんを呼んでいます" : "ひと休みしています");
  // Nobody may be on their way.
  const unheard = scene === "alert" && CUT_OFF[status.hub?.state] && !status.calls_go_out;
  write("#waiting-advice", unheard ? "近くの職員さんに、声をかけてください。" : "そのまま、お待ちください。");
  if (waiting) return;
  drawStory(session, caption);
  drawChoices(session, answer);
  // The board covers the heading.
  drawReminder(session, scene === "board" && session.kind === "turns" && heading(session));
  if (scene === "board") drawBoard(session, () => open(null));
  if (scene === "word" && !moment) drawCard(session);
  // Hints go in the reminder here, because a card that came or went would move the choices.
  const asked = ["naming", "course"].includes(session.activity) ? { picture: session.hint?.picture } : null;
  if (scene === "choices") drawCard({ ...session, hint: asked });
}

function heading({ kind, names, whose_turn, wants, activity_name, lesson }, moment) {
  const name = kind === "solo" ? names[0] : names[whose_turn];
  if (wants !== "word" || moment) return kind === "solo" && name ? name : (lesson?.title ?? activity_name);
  if (kind !== "solo" && whose_turn === null) return "みなさんの番です";
  return `${name || "あなた"}の番です`;
}

function drawNotice(waiting) {
  const problem = waiting ? null : soundProblem(status);
  const deaf = !waiting && status.troubles.find((trouble) => ["microphone", "muted", "too_loud", "models"].includes(trouble));
  const [trouble, remedy] = SOUND_PROBLEMS[problem] ?? [TROUBLES[deaf]];
  const message = trouble ?? CUT_OFF[status.hub?.state]?.[0];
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
// The lesson may move on by itself during the press, which then skips nothing.
let stepPressed;
$("#next").addEventListener("pointerdown", () => (stepPressed = status.session.lesson.step));
$("#next").addEventListener("keydown", () => (stepPressed = status.session.lesson.step));
onHold("#next", () => act("next", { text: stepPressed }));
onHold("#stop", () => act("stop"));
onHold("#resume", async () => {
  if (status.session.audio === "browser" && !status.sound_held) await takeSound();
  act("resume");
});
