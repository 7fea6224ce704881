// Finds a resident by name, offers the themes that fit, and keeps the choice in sight beside the start button.
(() => {
  const form = document.getElementById("start");
  const find = document.getElementById("find");
  const players = document.getElementById("players");

  const folded = (text) =>
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\s/g, "")
      .replace(/[ァ-ヶ]/g, (katakana) => String.fromCharCode(katakana.charCodeAt(0) - 0x60));

  // A theme too small to chain is offered only where nothing is chained, and sayings and practice have none.
  function offerThemes() {
    const { activity, theme } = form.elements;
    for (const choice of form.querySelectorAll("[data-only-for]")) {
      choice.hidden = !choice.dataset.onlyFor.split(" ").includes(activity.value);
      if (choice.hidden && choice.control.checked) theme.value = "aloud";
    }
    const themes = document.getElementById("themes");
    themes.hidden = themes.dataset.notFor.split(" ").includes(activity.value);
    document.getElementById("spoils-a-test").hidden = !(activity.value === "gathering" && theme.value === "vegetables");
  }

  function showTable() {
    const table = form.querySelector("[name=table]:checked");
    if (!table) return;
    Object.assign(document.getElementById("where"), { textContent: table.dataset.name, hidden: false });
    for (const notes of form.querySelectorAll("[data-of-table]")) notes.hidden = notes.dataset.ofTable !== table.value;
  }

  function update() {
    offerThemes();
    showTable();
    const chosen = [...form.querySelectorAll("[name=residents]:checked")];
    const guests = Number(form.elements.guests.value) || (chosen.length ? 0 : 1);
    const names = chosen.map((box) => box.dataset.name);
    if (guests) names.push(players.dataset.guest + (guests > 1 ? ` × ${guests}` : ""));
    players.textContent = names.join(players.dataset.comma);
    document.getElementById("when-several").hidden = chosen.length + guests < 2;
    document.getElementById("unrecorded").hidden = !chosen.some((box) => "unrecorded" in box.dataset);
    for (const choice of find ? form.querySelectorAll("[data-words]") : []) {
      choice.hidden = !folded(choice.dataset.words).includes(folded(find.value));
    }
  }

  form.addEventListener("input", update);
  // Enter in the search box must not start a game.
  find?.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  addEventListener("pageshow", update);
  update();
})();
