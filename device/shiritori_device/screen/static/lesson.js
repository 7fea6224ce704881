// The start screen's step for a saved group: which lesson, and who is away.

import { $, element, fill, stepper, write } from "./dom.js";
import { picture } from "./words.js";

const nameOf = (number, lessons) => `第${number}回「${lessons[number - 1].title}」`;

/** They come before the residents' names. Each opens its next lesson. */
export function groupTiles(groups, lessons, change) {
  const tile = (group) => {
    const onclick = () => change({ step: "lesson", group, lesson: group.lesson, away: group.away });
    return element("button", { className: "steady", onclick }, group.name, element("small", {}, nameOf(group.lesson, lessons)));
  };
  return groups.length ? [element("h2", {}, "つどい"), element("div", { className: "tiles groups" }, ...groups.map(tile))] : [];
}

export function drawLesson({ group, lesson, away }, lessons, change) {
  const today = lessons[lesson - 1];
  stepper("#lesson-number", `第${lesson}回`, { value: lesson, least: 1, most: lessons.length }, (lesson) => change({ lesson }));
  fill("#lesson-title", today, () => [picture(today.picture), today.title]);
  write("#lesson-advice", `いない方は、お名前を押します。あとから加われます。（いま${group.members.length - away.length}人）`);
  fill("#lesson-members", [group, away], () =>
    group.members.map(({ id, name, recorded }) => {
      const here = !away.includes(id);
      const onclick = () => change({ away: here ? [...away, id] : away.filter((each) => each !== id) });
      const note = !here ? "お休み" : recorded ? "参加" : "参加（記録されません）";
      return element("button", { ariaPressed: here, onclick }, name, element("small", {}, note));
    }),
  );
  $("#begin-lesson").disabled = away.length === group.members.length;
}

export function lessonRequest({ group, lesson, away }) {
  const players = group.members.map(({ id }) => id);
  const positions = away.map((id) => players.indexOf(id));
  return { activity: "course", kind: "turns", lesson, group: group.id, group_name: group.name, players, away: positions };
}
