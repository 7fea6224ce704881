// Turns the microphone's sound, at whatever rate the browser runs, into 16-bit frames at `rate`.

const FRAME_SAMPLES = 640;

class Microphone extends AudioWorkletProcessor {
  frame = new Int16Array(FRAME_SAMPLES);
  filled = 0;
  previous = 0;
  // Where the next output sample lies, counted in input samples after `previous`.
  position = 0;

  constructor({ processorOptions }) {
    super();
    this.step = sampleRate / processorOptions.rate;
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      for (; this.position < 1; this.position += this.step) {
        this.add(this.previous + (sample - this.previous) * this.position);
      }
      this.position -= 1;
      this.previous = sample;
    }
    return true;
  }

  add(sample) {
    this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
    if (this.filled < FRAME_SAMPLES) return;
    this.port.postMessage(this.frame);
    this.filled = 0;
  }
}

registerProcessor("microphone", Microphone);
