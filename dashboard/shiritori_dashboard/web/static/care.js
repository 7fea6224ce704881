// The paragraphs for a care record. Staff may reword one, but it never keeps a fact that has changed.
const sentences = (text) => text.match(/[^。]*。|[^。]+$/g) ?? [];
const drawn = (field) => field.textContent;
const statusOf = (element) => element.closest("section").querySelector(".copy-status");

function report(element, ...outcomes) {
  const status = statusOf(element);
  status.textContent = outcomes.filter(Boolean).map((outcome) => status.dataset[outcome]).join(" ");
}

// What staff typed over `was`, brought up to `now`. If they had reworded what changed, it goes.
function rebased(was, typed, now) {
  const [old, fresh] = [was, now].map(sentences);
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  // A new sentence finds its place by the one before it.
  if (head && head + tail === old.length) head--;
  const [gone, come] = [old, fresh].map((each) => each.slice(head, each.length - tail).join(""));
  const around = typed.split(gone);
  return gone && around.length === 2 ? around.join(come) : now;
}

function renew(field, was, typed, now) {
  field.textContent = now;
  if (!field.select) return;
  field.value = rebased(was, typed, now);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Another tab or a colleague may have corrected the record since this page was drawn. The request
// is synchronous because Safari lets a page copy only during the tap itself.
function refresh(fields) {
  const request = new XMLHttpRequest();
  request.open("GET", fields[0].dataset.source, false);
  request.send();
  const page = new DOMParser().parseFromString(request.responseText, "text/html");
  const outdated = fields.filter((field) => drawn(page.getElementById(field.id)) !== drawn(field));
  for (const field of outdated) renew(field, drawn(field), field.value, drawn(page.getElementById(field.id)));
  return outdated.length > 0;
}

function selectAll(field) {
  if (field.select) field.select();
  else getSelection().selectAllChildren(field);
}

let moodSaved = null;
let unsaved = false;
let copying = null; // the text of a button's copy, while it is under way

async function saveMood(form) {
  try {
    const headers = { Accept: "application/json" };
    const body = new FormData(form);
    const reply = await (await fetch(form.action, { method: "POST", headers, body })).json();
    statusOf(form).textContent = reply.message;
    form.elements.seen.value = JSON.stringify({ mood: reply.mood ?? body.get("mood") });
    if ("mood" in reply) form.elements.mood.value = reply.mood;
    refresh([document.getElementById("care-note")]);
  } catch {
    statusOf(form).textContent = form.dataset.unsaved;
  }
}

async function copyParagraphs(button) {
  if (moodSaved) await moodSaved;
  const fields = [...document.querySelectorAll(button.dataset.copy)];
  let [renewed, copied] = [false, false];
  try {
    renewed = refresh(fields);
    copying = fields.map((field) => field.value ?? field.textContent).join("\n\n");
    selectAll(fields[0]);
    // The newer clipboard is offered only over HTTPS.
    copied = document.execCommand("copy");
    if (copied && fields[0].select) button.focus();
    report(button, renewed && "renewed", copied ? "done" : "failed");
  } catch {
    report(button, "unchecked");
  }
  copying = null;
  for (const each of document.querySelectorAll("[data-copy]")) each.classList.toggle("copied", copied && each === button);
}

addEventListener("copy", (event) => {
  const field = event.target.closest?.("[data-source]");
  if (copying !== null) {
    event.clipboardData.setData("text/plain", copying);
    event.preventDefault();
  } else if (field) {
    try {
      if (!refresh([field])) return;
      selectAll(field);
      report(field, "renewed");
    } catch {
      event.preventDefault();
      report(field, "unchecked");
    }
  }
});

addEventListener("draftoutdated", (event) => {
  const { target, detail } = event;
  if (!target.matches("[data-source]")) return;
  event.preventDefault();
  renew(target, detail.was, detail.now, drawn(target));
  report(target, "renewed");
});

addEventListener("input", ({ target }) => {
  if (target.form?.matches("#letter-edits, #goal-edits")) unsaved = true;
  if (target.form?.id !== "mood") return;
  const saved = Promise.resolve(moodSaved).then(() => saveMood(target.form));
  moodSaved = saved;
  saved.then(() => moodSaved === saved && (moodSaved = null));
});

addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copyParagraphs(target);
  if (target.matches("[data-print]") && (!unsaved || confirm(target.dataset.unsaved))) print();
  if (target.matches("[data-tick-unasked]")) {
    for (const box of target.closest("section").querySelectorAll("[data-unasked]")) box.checked = true;
  }
});
