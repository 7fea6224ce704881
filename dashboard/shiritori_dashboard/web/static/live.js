// Asks the server each second for calls and the table's state, sounds the calls, and locks the page.
(() => {
  const CHIME_EVERY_MS = 4000;
  const GIVE_UP_MS = 5000;
  const EAGER_ASKS = 3;
  const MISSES_BEFORE_WARNING = 3;

  // Otherwise iOS mutes the chime in silent mode.
  if (navigator.audioSession) navigator.audioSession.type = "playback";

  const locked = document.getElementById("locked");
  const sound = new AudioContext();
  const shown = new WeakMap();
  let title = document.title;
  let asking = false;
  let touched = false;
  let lastTouch = Date.now();
  let misses = 0;
  let calls = 0;
  let asked = 0;
  let todayEvery = 1;
  let lastChime = -Infinity;

  function chime() {
    if (sound.state !== "running" || performance.now() - lastChime < CHIME_EVERY_MS) return;
    lastChime = performance.now();
    [988, 784, 988, 784].forEach((frequency, index) => {
      const start = sound.currentTime + index * 0.35;
      const tone = new OscillatorNode(sound, { frequency, type: "triangle" });
      const fade = new GainNode(sound);
      fade.gain.setValueAtTime(0.6, start);
      fade.gain.exponentialRampToValueAtTime(0.001, start + 0.9);
      tone.connect(fade).connect(sound.destination);
      tone.start(start);
      tone.stop(start + 0.9);
    });
  }

  // In place, because a newly loaded page may not be allowed to make a sound.
  function lock() {
    if (!("signedIn" in document.body.dataset)) return;
    delete document.body.dataset.signedIn;
    document.querySelectorAll("[data-private]").forEach((part) => part.remove());
    document.querySelector("main").replaceWith(locked.content.cloneNode(true));
    const banner = document.querySelector("[data-live=alerts]");
    banner.replaceChildren();
    shown.delete(banner);
    document.title = title = locked.dataset.title;
  }

  function addHidden(form, name, value) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }

  function show(live) {
    // Somebody else may have signed in from another tab while this one slept.
    if (live.staff !== document.body.dataset.signedIn) lock();
    for (const [name, html] of Object.entries(live.parts)) {
      const place = document.querySelector(`[data-live="${name}"]`);
      if (!place || shown.get(place) === html) continue;
      shown.set(place, html);
      place.innerHTML = html;
      const login = document.querySelector("main a[href^='/login']")?.href ?? location.href;
      for (const link of place.querySelectorAll("a[href='/login']")) link.href = login;
      // The token differs in every reply. Kept apart, it doesn't redraw a button under a finger.
      for (const form of place.querySelectorAll("form")) {
        addHidden(form, "csrf_token", live.token);
        addHidden(form, "next", document.body.dataset.here);
      }
    }
    if (live.calls > calls) lastChime = -Infinity;
    if (live.calls !== calls) asked = 0;
    calls = live.calls;
    todayEvery = live.today_every || 1;
    document.title = calls ? locked.dataset.calling + title : title;
  }

  async function ask() {
    if (asking) return;
    asking = true;
    // Calls come every second. Today's own parts may come less often, though not just after a change.
    const today = (asked++ < EAGER_ASKS || asked % todayEvery === 0) && document.querySelector("[data-live=told]");
    const all = location.search.includes("all=answered") ? "&all=answered" : "";
    const wanted = [touched && "touched", today && `told&unit=${encodeURIComponent(today.dataset.unit)}${all}`];
    const address = ["/live", wanted.filter(Boolean).join("&")].filter(Boolean).join("?");
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), GIVE_UP_MS);
    touched = false;
    try {
      show(await (await fetch(address, { signal: request.signal })).json());
      misses = 0;
    } catch {
      misses += 1;
      // With no server to say when, the page keeps the time itself.
      if (Date.now() - lastTouch > document.body.dataset.idleMinutes * 60_000) lock();
    }
    clearTimeout(timer);
    asking = false;
    document.getElementById("offline").hidden = misses < MISSES_BEFORE_WARNING;
    if (calls) chime();
  }

  // Reading or writing a long note is activity too, though it loads no page.
  for (const kind of ["click", "keydown", "wheel", "touchend"]) {
    const note = () => {
      touched = true;
      lastTouch = Date.now();
      if (kind !== "wheel") sound.resume();
    };
    addEventListener(kind, note, { capture: true, passive: true });
  }

  // iOS interrupts the sound of a page that was put away.
  document.addEventListener("visibilitychange", () => document.hidden || sound.resume());

  const showMuted = () => (document.getElementById("muted").hidden = sound.state === "running");
  sound.onstatechange = showMuted;
  new Worker("/static/ticker.js").onmessage = () => {
    showMuted();
    ask();
  };
  ask();
})();
