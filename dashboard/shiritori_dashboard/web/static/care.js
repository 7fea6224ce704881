const careNote = document.getElementById("care-note");
const careStatus = document.getElementById("care-status");

// Swaps only the sentence on the mood, so that what staff have typed around it stays.
function writeMood(sentence) {
  const { opening, mood } = careNote.dataset;
  const text = careNote.value;
  if (mood && text.includes(mood)) careNote.value = text.replace(mood, sentence);
  else if (text.startsWith(opening)) careNote.value = opening + sentence + text.slice(opening.length);
  else careNote.value = text + sentence;
  careNote.dataset.mood = sentence;
}

async function saveMood(form) {
  try {
    const headers = { Accept: "application/json" };
    const reply = await fetch(form.action, { method: "POST", headers, body: new FormData(form) });
    careStatus.textContent = (await reply.json()).message;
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
