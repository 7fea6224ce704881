// The page's line to the table. The table holds all the state, so reconnecting is recovering.

import { toast } from "./dom.js";

const RETRY_MS = 1000;
const SILENCE_MS = 8000; // the table sends its status at least every two seconds
const REQUEST_MS = 30000;

export function openSocket(path) {
  return new WebSocket(location.origin.replace("http", "ws") + path);
}

export function watchTable(onStatus, onLost) {
  const socket = openSocket("/screen/live");
  let watchdog = setTimeout(lose, SILENCE_MS);
  socket.onclose = lose;
  socket.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, SILENCE_MS);
    onStatus(JSON.parse(data));
  };

  function lose() {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    onLost();
    // A socket doesn't say why it was refused, and an unpaired tablet needs to know.
    request("/api/status");
    setTimeout(() => watchTable(onStatus, onLost), RETRY_MS);
  }
}

/** The response, or null when the table can't be reached. */
export async function request(path, init = {}) {
  const signal = AbortSignal.timeout(REQUEST_MS);
  const response = await fetch(path, { ...init, signal }).catch(() => null);
  if (response?.status === 401) location.replace("/");
  return response;
}

export async function post(path, body, failure = "いまは、その操作ができません。") {
  const headers = { "Content-Type": "application/json" };
  const response = await request(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (failure && !response?.ok) toast(failure);
  return Boolean(response?.ok);
}

/** Tells the table that someone is busy with the screen, so that it goes on waiting. */
export function stillHere() {
  post("/api/action", { kind: "touching" }, null);
}

export function act(kind, details = {}) {
  return post("/api/action", { kind, ...details });
}
