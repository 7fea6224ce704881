// The browser's microphone. Off means released, so the browser's own recording sign goes out.

import { redraw } from "./dom.js";

// The recogniser was measured on untreated speech, and noise suppression eats soft consonants.
const WANTED = { channelCount: 1, echoCancellation: true, noiseSuppression: false, autoGainControl: false };
const ASKING_MS = 1500; // any longer, and the browser is waiting for permission

/** iOS mutes a page in silent mode unless it says what its sound is for, and "playback" may not record. */
function declareSound(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}
declareSound("playback");

export class Microphone {
  /** "off", "opening", "asking", "on", "refused" or "missing". */
  state = "off";
  #opening = null;

  constructor(rate, onFrame) {
    this.rate = rate;
    this.onFrame = onFrame;
  }

  async turnOn() {
    if (this.state !== "off") return;
    const opening = (this.#opening = {});
    this.state = "opening";
    setTimeout(() => {
      if (opening !== this.#opening || opening.stream || this.state !== "opening") return;
      this.state = "asking";
      redraw();
    }, ASKING_MS);
    let state = "on";
    try {
      declareSound("play-and-record");
      opening.stream = await navigator.mediaDevices.getUserMedia({ audio: WANTED });
      await this.#connect(opening);
    } catch (error) {
      state = error.name === "NotAllowedError" ? "refused" : "missing";
    }
    // The session may have ended while the browser was asking for permission.
    const current = opening === this.#opening;
    if (!current || state !== "on") release(opening);
    if (current && state !== "on") declareSound("playback");
    if (current) this.state = state;
    redraw();
  }

  turnOff() {
    if (this.#opening) {
      release(this.#opening);
      declareSound("playback");
    }
    this.#opening = null;
    this.state = "off";
  }

  wake() {
    if (this.state === "on") this.#opening.context.resume();
  }

  async #connect(opening) {
    const context = (opening.context = new AudioContext());
    await context.audioWorklet.addModule("/static/microphone-worklet.js");
    const framer = new AudioWorkletNode(context, "microphone", { processorOptions: { rate: this.rate } });
    framer.port.onmessage = ({ data }) => this.onFrame(data);
    // Together, a fourth-order Butterworth filter that keeps hiss from folding down into speech.
    const filters = [-5.33, 2.32].map((Q) => new BiquadFilterNode(context, { frequency: this.rate * 0.45, Q }));
    const source = context.createMediaStreamSource(opening.stream);
    [...filters, framer, context.destination].reduce((from, to) => from.connect(to), source);
    opening.stream.getTracks()[0].onended = () => {
      this.turnOff();
      this.state = "missing";
      redraw();
    };
  }
}

function release(opening) {
  opening.stream?.getTracks().forEach((track) => track.stop());
  opening.context?.close();
  opening.context = null;
}
