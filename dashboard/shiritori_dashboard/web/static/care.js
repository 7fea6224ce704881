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

async function copyCareNote(button) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(careNote.value);
  } catch {
    // Browsers offer the clipboard only over HTTPS.
    careNote.select();
    copied = document.execCommand("copy");
  }
  careStatus.textContent = copied ? button.dataset.done : button.dataset.failed;
}

let moodSaved = Promise.resolve();
let letterEdited = false;

addEventListener("input", ({ target }) => {
  if (target.form?.id === "letter-edits") letterEdited = true;
  if (target.name !== "mood") return;
  writeMood(target.dataset.sentence);
  moodSaved = moodSaved.then(() => saveMood(target.form));
});

addEventListener("click", ({ target }) => {
  if (target.id === "copy") copyCareNote(target);
  if (target.matches("[data-print]") && (!letterEdited || confirm(target.dataset.unsaved))) print();
  if (target.matches("[data-tick-unasked]")) {
    for (const box of target.closest("section").querySelectorAll("[data-unasked]")) box.checked = true;
  }
});
