// The keypad on which staff tap in the hub's invitation.

import { $, element, fill, show, toast, write } from "./dom.js";
import { request } from "./link.js";
import { JOIN_PROBLEMS } from "./wording.js";

const SHORTEST = 20;
const LONGEST = 36;
const ADVICE = "親機のダッシュボードの「設定」→「テーブル一覧」で発行した、招待番号を入れてください。";

/** The digits are part of the start screen's plan, and are forgotten with it. */
export function drawJoin({ digits = "", problem, joining }, change, done) {
  const type = (typed) => joining || change({ digits: typed.slice(0, LONGEST), problem: null });
  fill("#invitation", digits, () => (digits.match(/.{1,4}/g) ?? []).map((four) => element("span", {}, four)));
  write("#join-advice", joining ? "親機を探しています…" : ADVICE);
  write("#join-problem", problem ?? "");
  show("#join-advice", !problem);
  show("#join-problem", problem);
  $("#join").disabled = joining || digits.length < SHORTEST;
  for (const key of document.querySelectorAll("#keypad [data-digit]")) key.onclick = () => type(digits + key.dataset.digit);
  $("#join-erase").onclick = () => type(digits.slice(0, -1));
  $("#join").onclick = async () => {
    change({ joining: true, problem: null });
    const response = await request("/api/join", { method: "POST", body: JSON.stringify({ invitation: digits }) });
    const { refused } = response?.ok ? await response.json() : { refused: "other" };
    if (refused) return change({ joining: false, problem: JOIN_PROBLEMS[refused] ?? JOIN_PROBLEMS.other });
    toast("親機につながりました。");
    done();
  };
}
