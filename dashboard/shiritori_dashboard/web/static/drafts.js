// Hands what is typed to the server as it is typed, and puts it back when its form is next shown.
(() => {
  const PATIENCE_MS = 1000;
  const FIELDS = "textarea, select, input:not([type=hidden], [type=password], [type=file], [data-no-draft])";
  const { signedIn, here, address } = document.body.dataset;
  const fieldsOf = (form) => [...form.querySelectorAll(FIELDS)].filter((field) => field.name);
  const forms = [...document.querySelectorAll("main form:is([method=post], [data-draft]):not([data-no-draft])")]
    .filter((form) => fieldsOf(form).length);
  if (!signedIn || !forms.length) return;

  const token = document.querySelector("[name=csrf_token]").value;
  const sent = new Map(forms.map((form) => [form, ""]));
  let sending = null;
  let waited = false;

  // A page that a form led to is one of a kind, so its drafts are its own.
  const keyOf = (form) =>
    (here === address ? "" : here) + (form.dataset.draft || form.getAttribute("action") || address);
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";
  const valueOf = (field) => (isTick(field) ? field.checked : field.value);

  function drawnWith(field) {
    if (isTick(field)) return field.defaultChecked;
    if (!field.options) return field.defaultValue;
    return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
  }

  function named(form) {
    const counts = {};
    return fieldsOf(form).map((field) => {
      const name = isTick(field) ? `${field.name}=${field.value}` : field.name;
      counts[name] = (counts[name] ?? 0) + 1;
      return [`${name} ${counts[name]}`, field];
    });
  }

  function typedIn(form) {
    const changes = named(form)
      .filter(([, field]) => valueOf(field) !== drawnWith(field))
      .map(([name, field]) => [name, { was: drawnWith(field), now: valueOf(field) }]);
    return changes.length ? JSON.stringify({ seen: form.elements.seen?.value, changes: Object.fromEntries(changes) }) : "";
  }

  async function sendChanges() {
    for (let form; (form = forms.find((each) => typedIn(each) !== sent.get(each))); ) {
      const typed = typedIn(form);
      const body = new URLSearchParams({ csrf_token: token, key: keyOf(form), typed });
      await fetch("/drafts", { method: "POST", body, redirect: "manual" });
      sent.set(form, typed);
    }
  }

  function send() {
    if (document.body.dataset.signedIn !== signedIn) return;
    sending ??= sendChanges().catch(() => {}).finally(() => (sending = null));
  }

  function restore(form, { seen, changes }) {
    // With what it was typed against, so that saving it can't undo a change made since.
    const { seen: seenField } = form.elements;
    const seenNow = seenField?.value;
    if (seenField && seen) seenField.value = seen;
    for (const [name, field] of named(form)) {
      if (!(name in changes)) continue;
      const { was, now } = changes[name];
      if (isTick(field)) field.checked = now;
      else if (seenField || field.type !== "textarea" || was === field.defaultValue) field.value = now;
      else field.value = field.defaultValue + (now.startsWith(was) ? now.slice(was.length) : `\n${now}`);
      field.closest("details")?.setAttribute("open", "");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (!typedIn(form)) return;
    const notice = document.getElementById("draft").content.firstElementChild.cloneNode(true);
    notice.querySelector("button").onclick = () => {
      form.reset();
      if (seenField) seenField.value = seenNow;
      notice.remove();
    };
    form.prepend(notice);
  }

  for (const form of forms) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "draft", value: keyOf(form) }));
  }
  for (const kind of ["input", "click"]) addEventListener(kind, () => setTimeout(send));

  // The last keystroke must arrive before the page goes, and before the save that drops its draft.
  addEventListener("submit", async (event) => {
    if (waited || forms.every((form) => typedIn(form) === sent.get(form))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    send();
    await Promise.race([sending, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    setTimeout(() => {
      waited = true;
      event.target.requestSubmit(event.submitter);
      waited = false;
    });
  }, { capture: true });

  fetch("/drafts").then((reply) => reply.json()).then((drafts) => {
    for (const form of forms) {
      const typed = drafts[keyOf(form)];
      if (!typed || typedIn(form)) continue;
      sent.set(form, typed);
      restore(form, JSON.parse(typed));
    }
  }).catch(() => {});
})();
