const careNote = document.getElementById("care-note");
const careStatus = document.getElementById("care-status");

// Swaps only the sentence on the mood, so that what staff have typed around it stays.
function writeMood(sentence) {
  const { opening, mood } = careNote.dataset;
  const swapped = (text) => {
    if (mood && text.includes(mood)) return text.replace(mood, sentence);
    return text.startsWith(opening) ? opening + sentence + text.slice(opening.length) : text + sentence;
  };
  // The default too, for a draft is whatever differs from it.
  [careNote.defaultValue, careNote.value] = [careNote.defaultValue, careNote.value].map(swapped);
  careNote.dataset.mood = sentence;
}

async function saveMood(form) {
  try {
    const headers = { Accept: "application/json" };
    const body = new FormData(form);
    const reply = await (await fetch(form.action, { method: "POST", headers, body })).json();
    careStatus.textContent = reply.message;
    form.elements.seen.value = JSON.stringify({ mood: reply.mood ?? body.get("mood") });
    if ("mood" in reply) {
      const newer = form.querySelector(`[name=mood][value="${reply.mood}"]`);
      newer.checked = true;
      writeMood(newer.dataset.sentence);
    }
  } catch {
    careStatus.textContent = form.dataset.unsaved;
  }
}

async function copyParagraphs(button) {
  const fields = [...document.querySelectorAll(button.dataset.copy)];
  const text = fields.map((field) => field.value ?? field.textContent).join("\n\n");
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers offer the clipboard only over HTTPS.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    if (fields[0].select) fields[0].select();
    else getSelection().selectAllChildren(fields[0]);
    addEventListener("copy", fill);
    copied = document.execCommand("copy");
    removeEventListener("copy", fill);
  }
  const status = careStatus ?? button.nextElementSibling;
  status.textContent = copied ? status.dataset.done : status.dataset.failed;
  for (const each of document.querySelectorAll("[data-copy]")) each.classList.toggle("copied", copied && each === button);
}

let moodSaved = Promise.resolve();
let unsaved = false;

addEventListener("input", ({ target }) => {
  if (target.form?.matches("#letter-edits, #goal-edits")) unsaved = true;
  if (target.form?.id !== "mood") return;
  writeMood(target.dataset.sentence);
  moodSaved = moodSaved.then(() => saveMood(target.form));
});

addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copyParagraphs(target);
  if (target.matches("[data-print]") && (!unsaved || confirm(target.dataset.unsaved))) print();
  if (target.matches("[data-tick-unasked]")) {
    for (const box of target.closest("section").querySelectorAll("[data-unasked]")) box.checked = true;
  }
});
