// Asks before a form with data-confirm is sent, and shows that one with data-slow is on its way.
addEventListener("submit", (event) => {
  const form = event.target;
  const busy = form.hasAttribute("aria-busy");
  if (busy || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else if ("slow" in form.dataset) form.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => {
  document.querySelectorAll("form[aria-busy]").forEach((form) => form.removeAttribute("aria-busy"));
});

// Refuses a file that is too large before it spends minutes on the Wi-Fi.
addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const megabytes = target.dataset.maxMb || 5;
  const tooLarge = [...target.files].some((file) => file.size > megabytes * 2 ** 20);
  target.setCustomValidity(tooLarge ? document.body.dataset.tooLarge.replace("{}", megabytes) : "");
  if (tooLarge) target.reportValidity();
});
