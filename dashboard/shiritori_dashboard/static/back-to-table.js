// The table's screen opens the dashboard as /#table=FIRST-RUN-CODE. Going back locks it first,
// and happens by itself when staff walk away, because residents sit in front of this screen.

const UNTOUCHED_MS = 5 * 60 * 1000;

const form = document.querySelector("#back-to-table");
const code = new URLSearchParams(location.hash.slice(1)).get("table");
const table = new URL(form.dataset.table).href;
let timer;

async function goBack() {
  await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  location.replace(sessionStorage.getItem("fromTable"));
  sessionStorage.removeItem("fromTable");
}

function stayLonger() {
  clearTimeout(timer);
  timer = setTimeout(goBack, UNTOUCHED_MS);
}

// Only the table may ask, or a stray link could make a page that sounds alerts leave by itself.
if (code !== null && document.referrer.replace("//localhost:", "//127.0.0.1:") === table) {
  sessionStorage.setItem("fromTable", document.referrer);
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
