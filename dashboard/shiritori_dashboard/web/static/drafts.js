// Keeps what is typed in this tab's sessionStorage, under the key of whoever is signed in, and puts
// it back when its form is next shown to them. See drafts.py.
(async () => {
  const KEPT_MS = 8 * 3600_000;
  const FIELDS = "textarea, select, input:not([type=hidden], [type=password], [type=file], [data-no-draft])";
  const { content: secret, dataset: { saved } } = document.querySelector("meta[name=drafts]");
  const { here, address, standIn } = document.body.dataset;
  const html = here !== address && `<!doctype html>${document.documentElement.outerHTML}`;
  const scriptsHaveRun = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

  const rawKey = Uint8Array.from(secret.slice(0, 64).match(/../g), (pair) => parseInt(pair, 16));
  const key = crypto.subtle?.importKey("raw", rawKey, "AES-GCM", false, ["encrypt", "decrypt"]);
  const toText = (bytes) => Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
  const toBytes = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  // Browsers offer no cipher over plain HTTP, where the pages themselves travel in the clear.
  const cipher = async (how, iv, bytes) => (key ? crypto.subtle[how]({ name: "AES-GCM", iv }, await key, bytes) : bytes);

  async function write(name, value) {
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const sealed = await cipher("encrypt", iv, new TextEncoder().encode(JSON.stringify(value)));
    sessionStorage.setItem(secret.slice(64) + name, toText(iv) + toText(sealed));
  }

  async function read(name) {
    const bytes = toBytes(sessionStorage.getItem(secret.slice(64) + name) ?? "");
    if (!bytes.length) return {};
    return JSON.parse(new TextDecoder().decode(await cipher("decrypt", bytes.slice(0, 12), bytes.slice(12))));
  }

  const isLive = (kept) => Date.now() < kept?.until;
  const isTick = (field) => field.type === "checkbox" || field.type === "radio";
  const valueOf = (field) => (isTick(field) ? field.checked : field.value);
  const fieldsOf = (form) => [...form.querySelectorAll(FIELDS)].filter((field) => field.name);
  // A page that a form led to is one of a kind, so its drafts are its own.
  const nameOf = (form) =>
    [html && here, form.dataset.draft || form.getAttribute("action") || address, fieldsOf(form)[0].name].join(" ");

  function drawnWith(field) {
    if (isTick(field)) return field.defaultChecked;
    if (!field.options) return field.defaultValue;
    return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
  }

  function typedOver(field) {
    if (field.type !== "radio") return drawnWith(field);
    return fieldsOf(field.form).find((each) => each.name === field.name && each.defaultChecked)?.value;
  }

  function named(form) {
    const counts = {};
    return fieldsOf(form).map((field) => {
      const name = isTick(field) ? `${field.name}=${field.value}` : field.name;
      counts[name] = (counts[name] ?? 0) + 1;
      return [`${name} ${counts[name]}`, field];
    });
  }

  function draftOf(form) {
    const changes = named(form)
      .filter(([, field]) => valueOf(field) !== drawnWith(field))
      .map(([name, field]) => [name, { was: typedOver(field), now: valueOf(field) }]);
    if (!changes.length) return undefined;
    const { form_id: id, seen } = form.elements;
    return { id: id?.value, seen: seen?.value, changes: Object.fromEntries(changes), until: Date.now() + KEPT_MS };
  }

  // A field that has changed since keeps its new value: only an addition at its end goes back in.
  // A page that knows better cancels `draftoutdated`. Returns what was typed and couldn't go back.
  function putBack(field, { was, now }) {
    if (was === typedOver(field)) field[isTick(field) ? "checked" : "value"] = now;
    else if (isTick(field) || now === field.value) return [];
    else if (!field.dispatchEvent(new CustomEvent("draftoutdated", { bubbles: true, cancelable: true, detail: { was, now } }))) return [];
    else if (field.options) return [...field.options].filter(({ value }) => value === now).map(({ text }) => text);
    else if (field.type !== "textarea") return [now];
    else if (!now.startsWith(was)) return now.split(/(?<=[。\n])/).filter((sentence) => !was.includes(sentence));
    else if (!field.value.endsWith(now.slice(was.length))) field.value += (was ? "" : "\n") + now.slice(was.length);
    field.closest("details")?.setAttribute("open", "");
    field.dispatchEvent(new Event("input", { bubbles: true }));
    return [];
  }

  function restore(form, draft) {
    const typed = named(form).filter(([name]) => name in draft.changes);
    const outdated = typed.flatMap(([name, field]) => putBack(field, draft.changes[name]));
    const isBack = Boolean(draftOf(form));
    if (!isBack && !outdated.length) return;
    // What the form rests on but has no field for, such as who sits where, stays as it was then.
    const { seen } = form.elements;
    const seenNow = seen?.value;
    if (isBack && seen && draft.seen) {
      const drawn = new Set(fieldsOf(form).map((field) => field.name));
      const unseen = Object.entries(JSON.parse(draft.seen)).filter(([name]) => !drawn.has(name));
      seen.value = JSON.stringify({ ...JSON.parse(seenNow), ...Object.fromEntries(unseen) });
    }
    const notice = document.getElementById("draft").content.firstElementChild.cloneNode(true);
    if (!isBack) notice.querySelector("[data-back]").remove();
    if (outdated.length) notice.querySelector("[data-outdated]").append(outdated.join(" "));
    else notice.querySelector("[data-outdated]").remove();
    notice.querySelector("button").onclick = () => {
      form.reset();
      if (seen) seen.value = seenNow;
      notice.remove();
    };
    form.prepend(notice);
  }

  if (standIn !== undefined) {
    const page = await read("page");
    if (!isLive(page) || page.here !== location.pathname) return location.replace("/");
    document.open();
    document.write(page.html);
    return document.close();
  }
  if (html) {
    for (const form of document.querySelectorAll("form[method=post]:not([action])")) form.setAttribute("action", address);
    write("page", { here, html, until: Date.now() + KEPT_MS });
  }

  await scriptsHaveRun;
  const forms = [...document.querySelectorAll("main form:is([method=post], [data-draft]):not([data-no-draft])")]
    .filter((form) => fieldsOf(form).length);
  const kept = Object.entries(await read("forms"));
  const drafts = Object.fromEntries(kept.filter(([, draft]) => isLive(draft) && draft.id !== saved));
  let writing = Promise.resolve();

  function keep() {
    for (const form of forms) drafts[nameOf(form)] = draftOf(form);
    writing = writing.then(() => write("forms", drafts)).catch(() => {});
  }

  for (const form of forms) {
    const draft = drafts[nameOf(form)];
    if (draft && !draftOf(form)) restore(form, draft);
  }
  keep();
  // A click too, for buttons that tick or reset.
  for (const kind of ["input", "click"]) addEventListener(kind, () => setTimeout(keep));
})();
