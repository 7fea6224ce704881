"""Sound in and out: the sound card, the browser, and the echo between speaker and microphone."""
