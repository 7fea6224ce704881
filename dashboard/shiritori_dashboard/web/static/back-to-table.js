// The table's screen opens the dashboard as /#table=FIRST-RUN-CODE. Going back locks it first,
// and happens by itself when staff walk away, because residents sit in front of this screen.

const UNTOUCHED_MS = 5 * 60 * 1000;

const form = document.querySelector("#back-to-table");
const code = new URLSearchParams(location.hash.slice(1)).get("table");
let timer;

async function goBack() {
  await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  sessionStorage.removeItem("fromTable");
  location.replace(form.dataset.table);
}

function stayLonger() {
  clearTimeout(timer);
  timer = setTimeout(goBack, UNTOUCHED_MS);
}

if (code !== null) {
  sessionStorage.setItem("fromTable", "yes");
  history.replaceState(null, "", location.pathname + location.search);
  const field = document.querySelector("input#code");
  if (field) field.value = code;
}

if (sessionStorage.getItem("fromTable")) {
  form.hidden = false;
  form.onsubmit = (submit) => {
    submit.preventDefault();
    goBack();
  };
  for (const touch of ["pointerdown", "keydown", "wheel"]) addEventListener(touch, stayLonger);
  stayLonger();
}
