// The start screen: who plays, which theme, and start.

import { $, element, fill, options, redraw, show, stepper, write } from "./dom.js";
import { drawJoin } from "./join.js";
import { drawLesson, groupTiles, lessonRequest } from "./lesson.js";
import { post, request } from "./link.js";
import { takeSound } from "./sound.js";
import { onHold } from "./touch.js";
import { CALL_ELSEWHERE, CUT_OFF, NO_DASHBOARD, TROUBLES } from "./wording.js";
import { picture, writeClauses } from "./words.js";

const MENU_MS = 15000;
const AWAITED_MENU_MS = 1500; // while a table that has just joined waits for the roster
const ABANDONED_MS = 120000;
const TITLES = {
  who: "どなたが遊びますか",
  group: "参加する方を選んでください",
  theme: "遊びとお題を選んでください",
  ready: "これで始めます",
  lesson: "つどい",
  join: "親機につなぐ",
};
const KINDS = { together: "みんなで答える", turns: "順番に答える" };
const AUDIO = { card: "本体の音を使う", browser: "この画面の音を使う" };

let menu = null;
let menuAskedAt = -Infinity;
let plan;
let abandonTimer;
let openJoin;

/** Forgets what was picked, and has the menu read again. */
export function resetStart() {
  plan = { step: "who", kind: "solo", residents: [], guests: 0, unit: null, audio: "card" };
  menuAskedAt = -Infinity;
}

function change(changes) {
  Object.assign(plan, changes);
  clearTimeout(abandonTimer);
  abandonTimer = setTimeout(startOver, ABANDONED_MS);
  redraw();
}

function startOver() {
  resetStart();
  redraw();
}

async function refreshMenu({ hub }) {
  const awaited = hub && !(menu?.name_on_hub && menu.residents.length);
  if (performance.now() - menuAskedAt < (awaited ? AWAITED_MENU_MS : MENU_MS)) return;
  menuAskedAt = performance.now();
  const response = await request("/screen/menu");
  if (response?.ok) menu = await response.json();
  redraw();
}

export function drawStart(status) {
  refreshMenu(status);
  write("#start-title", plan.step === "lesson" ? `${plan.group.name}の${TITLES.lesson}` : TITLES[plan.step]);
  show("#start-back", plan.step !== "who");
  show("#group-next", plan.step === "group");
  for (const step of Object.keys(TITLES)) show(`#step-${step}`, menu && step === plan.step);
  const join = () => drawJoin(plan, change, startOver);
  if (menu) ({ who: drawWho, group: drawGroup, theme: drawThemes, ready: drawReady, lesson: drawTodaysLesson, join })[plan.step](status);
}

function byUnit(residents, tile) {
  const units = [...new Set(residents.map(({ unit }) => unit))];
  return units.flatMap((unit) => [
    element("h2", {}, unit || "利用者"),
    element("div", { className: "tiles" }, ...residents.filter((one) => one.unit === unit).map(tile)),
  ]);
}

function nameTile(resident, properties) {
  const note = !resident.recorded && element("small", {}, "記録されません");
  return element("button", properties, resident.name, note);
}

function drawNotices(selector, notices) {
  fill(selector, notices, () => notices.map((text) => element("li", { className: "notice" }, text)));
  show(selector, notices.length);
}

/** Why a call might reach nobody. */
function unheard({ hub, dashboard_listening, calls_go_out }) {
  if (CUT_OFF[hub?.state]) return [CUT_OFF[hub.state].join("")];
  return dashboard_listening || hub?.listening || calls_go_out ? [] : [NO_DASHBOARD];
}

async function openDashboard(address) {
  const response = await request("/screen/dashboard");
  if (response?.ok && (await response.json())) return location.assign(address);
  change({ dashboardDown: true });
  $("#dashboard-down").scrollIntoView();
}

/** A table that has an administrator joins only once they have signed in, as its records go along. */
function drawJoinButton({ hub }) {
  const byKeypad = hub ? hub.state === "refused" : menu.first_run_code;
  show("#join-open", !menu.is_hub && (byKeypad || menu.dashboard_link));
  openJoin = () => (byKeypad ? change({ step: "join" }) : openDashboard(new URL("/settings/join#table=", menu.dashboard_link)));
  show("#on-hub", hub?.state === "connected" && menu.name_on_hub);
  write("#on-hub", `「${menu.name_on_hub}」として、親機につながっています。`);
}

function drawWho(status) {
  const units = [...new Set(menu.residents.map(({ unit }) => unit))];
  const listed = menu.residents.filter(({ unit }) => plan.unit === null || unit === plan.unit);
  show("#units", units.length > 1);
  fill("#units", [units, plan.unit], () =>
    [null, ...units].map((unit) =>
      element(
        "button",
        { ariaPressed: unit === plan.unit, onclick: () => change({ unit }) },
        unit === null ? "すべて" : unit || "ユニットなし",
      ),
    ),
  );
  const pick = (resident) => () => change({ step: "theme", kind: "solo", residents: [resident], guests: 0 });
  const nobody = menu.readable
    ? "ダッシュボードで利用者を登録すると、ここにお名前が並びます。"
    : "お名前の一覧を読めません。ゲストでは遊べます。";
  const groups = menu.groups.filter(({ members }) => members.some(({ unit }) => plan.unit === null || unit === plan.unit));
  fill("#residents", [listed, groups, nobody], () =>
    listed.length
      ? [...groupTiles(groups, menu.lessons, change), ...byUnit(listed, (one) => nameTile(one, { className: "steady", onclick: pick(one) }))]
      : [element("p", { className: "empty" }, nobody)],
  );

  const troubles = status.troubles.map((trouble) => TROUBLES[trouble]);
  const elsewhere = status.call_elsewhere ? [CALL_ELSEWHERE] : [];
  drawJoinButton(status);
  drawNotices("#notices", [...elsewhere, ...unheard(status), ...troubles, ...menu.warnings]);
  show("#first-run", menu.first_run_code);
  write("#first-run-code", menu.first_run_code ?? "");
  show("#dashboard", menu.dashboard_link);
  show("#dashboard-down", plan.dashboardDown);
  $("#dashboard").href = `${menu.dashboard_link}#table=${menu.first_run_code ?? ""}`;
  show("#dashboard-qr", menu.dashboard_qr);
  show("#by-number", menu.dashboard_by_number?.length);
  $("#by-number span").textContent = menu.dashboard_by_number?.join(" ");
  show("#no-qr", !menu.dashboard_qr);
  if (menu.dashboard_qr) $("#dashboard-qr img").src = menu.dashboard_qr;
}

function drawGroup() {
  const inTurns = plan.kind === "turns";
  const most = inTurns ? menu.max_named_players : menu.max_group;
  const count = plan.residents.length + plan.guests;
  options("#group-kind", KINDS, plan.kind, (kind) => change({ kind }));
  stepper("#guests", `ゲスト ${plan.guests}人`, { value: plan.guests, least: 0, most }, (guests) => change({ guests }));
  const advice = inTurns
    ? `選んだ順にお名前を呼びます。2〜${most}人で遊べます。`
    : `どなたが答えてもかまいません。${most}人まで。選ばなくても遊べます。`;
  write("#group-advice", `${advice}（いま${count}人）`);
  $("#group-next").disabled = count > most || (inTurns && count < 2);

  const chosen = plan.residents.map(({ id }) => id);
  fill("#members", [menu.residents, chosen, inTurns], () =>
    byUnit(menu.residents, (one) => {
      const place = chosen.indexOf(one.id) + 1;
      const residents = place ? plan.residents.filter(({ id }) => id !== one.id) : [...plan.residents, one];
      const tile = nameTile(one, { ariaPressed: place > 0, onclick: () => change({ residents }) });
      if (place && inTurns) tile.prepend(element("small", {}, `${place}番目`));
      return tile;
    }),
  );
}

const offeredGames = () =>
  Object.fromEntries(Object.entries(menu.offers).flatMap(([id, { name, is_solo }]) => (is_solo && plan.kind !== "solo" ? [] : [[id, name]])));
const chosenActivity = () => [plan.activity, menu.activity, "programme"].find((id) => id in offeredGames());

function drawThemes() {
  const activity = chosenActivity();
  options("#activities", offeredGames(), activity, (activity) => change({ activity }));
  const offer = menu.offers[activity];
  const noTheme = { id: "none", name: `${offer.name}をする`, note: "お題はありません", picture: offer.picture };
  const themes = offer.themes ? menu.themes.filter(({ suits }) => suits.includes(offer.themes)) : [noTheme];
  fill("#themes", themes, () =>
    themes.map((theme) =>
      element(
        "button",
        { className: theme.note ? "steady suggested" : "steady", onclick: () => change({ step: "ready", theme }) },
        picture(theme.picture),
        element("span", {}, theme.note && element("small", {}, theme.note), theme.name),
      ),
    ),
  );
}

function drawReady(status) {
  const solo = plan.kind === "solo";
  const names = plan.residents.map(({ name }) => `${name} さん`);
  if (plan.guests) names.push(solo ? "ゲスト" : `ゲスト${plan.guests}人`);
  const crowd = names.length > menu.max_named_players;
  const everyone = `みなさん（${plan.residents.length + plan.guests}人）`;
  writeClauses("#ready-names", [crowd ? everyone : names.join("、") || "みなさん"]);
  const { theme } = plan;
  const { name, themes } = menu.offers[chosenActivity()];
  fill("#ready-theme", [name, theme], () => (themes ? [`${name}　`, picture(theme.picture), `お題：${theme.name}`] : [name]));
  write("#ready-unrecorded", menu.readable && names.length > 1 ? "同意のない方は、記録されません" : "記録されません");
  show("#ready-unrecorded", !menu.readable || plan.residents.some(({ recorded }) => !recorded));
  drawNotices("#ready-notices", unheard(status));

  show("#audio", status.has_sound_card);
  show("#audio-note", !status.has_sound_card);
  options("#audio", AUDIO, plan.audio, (audio) => change({ audio }));
  const value = plan.minutes ?? menu.minutes;
  stepper("#minutes", `${value}分間`, { value, least: 5, most: 60, step: 5 }, (minutes) => change({ minutes }));
  $("#begin").onclick = () => begin("#begin", gameRequest(), status);
}

function drawTodaysLesson(status) {
  drawLesson(plan, menu.lessons, change);
  drawNotices("#lesson-notices", unheard(status));
  show("#lesson-audio", status.has_sound_card);
  options("#lesson-audio", AUDIO, plan.audio, (audio) => change({ audio }));
  $("#begin-lesson").onclick = () => begin("#begin-lesson", lessonRequest(plan), status);
}

function gameRequest() {
  const players = [...plan.residents.map(({ id }) => id), ...Array(plan.guests).fill(null)];
  const { kind, theme, minutes } = plan;
  return { players: players.length ? players : [null], kind, activity: chosenActivity(), theme: theme.id, minutes };
}

async function begin(button, start, { has_sound_card }) {
  const audio = has_sound_card ? plan.audio : "browser";
  $(button).disabled = true;
  if (audio === "browser") await takeSound();
  if (!(await post("/api/start", { ...start, audio }, "始められませんでした。もう一度、選び直してください。"))) resetStart();
  $(button).disabled = false;
  redraw();
}

$("#guest").onclick = () => change({ step: "theme", kind: "solo", residents: [], guests: 1 });
$("#group").onclick = () => change({ step: "group", kind: "together", residents: [], guests: 0 });
$("#group-next").onclick = () => change({ step: "theme" });
$("#start-back").onclick = () => {
  const before = { group: "who", lesson: "who", theme: plan.kind === "solo" ? "who" : "group", ready: "theme" };
  if (plan.step === "join") startOver();
  else change({ step: before[plan.step] });
};
onHold("#join-open", () => openJoin());
$("#dashboard").onclick = (event) => {
  event.preventDefault();
  openDashboard($("#dashboard").href);
};
resetStart();
