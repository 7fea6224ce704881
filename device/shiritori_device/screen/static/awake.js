// Nobody touches a tablet during a spoken game, and its microphone would sleep with it.

let wanted = false;
let asking = false;
let lock = null;

async function ask() {
  if (asking || document.hidden || (lock && !lock.released)) return;
  asking = true;
  lock = await navigator.wakeLock?.request("screen").catch(() => null);
  asking = false;
  if (!wanted) lock?.release();
}

export function keepAwake(playing) {
  wanted = Boolean(playing);
  if (wanted) ask();
  else lock?.release();
}

// WebKit denies a page until it has once asked during a tap. So every tap asks, even between games,
// and a game that the dashboard starts later needs none.
for (const tap of ["pointerup", "keydown"]) addEventListener(tap, ask);
document.addEventListener("visibilitychange", () => keepAwake(wanted));
