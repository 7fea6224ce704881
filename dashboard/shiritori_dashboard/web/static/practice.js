// Plays a word as the table will say it.
(() => {
  const voice = new Audio();
  for (const button of document.querySelectorAll("[data-voice]")) {
    button.onclick = async () => {
      const failure = document.getElementById("no-voice");
      button.disabled = failure.hidden = true;
      voice.src = button.dataset.voice;
      // Pressing another word's button aborts this one.
      await voice.play().catch(({ name }) => (failure.hidden = name === "AbortError"));
      button.disabled = false;
    };
  }
})();
