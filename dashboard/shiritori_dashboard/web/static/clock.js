// Offers this browser's time, in the home's time zone, until the administrator types another.
const SLACK_MILLISECONDS = 2 * 60 * 1000;
const device = document.getElementById("device-time");
const field = document.getElementById("moment");
// Swedish writes a date as the field wants it: 2026-04-01 09:30.
const format = new Intl.DateTimeFormat("sv-SE", {
  timeZone: device.dataset.zone,
  dateStyle: "short",
  timeStyle: "short",
});

document.getElementById("clocks-differ").hidden =
  Math.abs(Date.now() - Date.parse(device.dateTime)) < SLACK_MILLISECONDS;

if (!field.value) {
  const follow = () => (field.value = format.format(new Date()).replace(" ", "T"));
  const following = setInterval(follow, 1000);
  field.addEventListener("focus", () => clearInterval(following));
  follow();
}
