// A keyboard for the device's own touch screen, as the kiosk has none. A real key puts it away for good.

const LOWER = "1234567890qwertyuiopasdfghjkl-zxcvbnm,._";
const LAYOUTS = {
  lower: LOWER,
  upper: LOWER.toUpperCase(),
  signs: "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~¥、。・「」〜々",
  kana: "わらやまはなたさかあをり゛みひにちしきいんるゆむふぬつすくうーれ゜めへねてせけえ小ろよもほのとそこお",
};
const MARKS = { "゛": "\u3099", "゜": "\u309a" };
const [FULL, SMALL] = ["あいうえおつやゆよわ", "ぁぃぅぇぉっゃゅょゎ"];
const TYPED = "textarea, input:is([type=text], [type=password], [type=search], [type=number], [type=url], :not([type]))";

const keyboard = document.querySelector("#keyboard");
let field;

function showLayout(name) {
  const keys = [...LAYOUTS[name]].map((key) => {
    const button = Object.assign(document.createElement("button"), { textContent: key });
    button.dataset.key = key;
    return button;
  });
  keyboard.querySelector(".keys").replaceChildren(...keys);
  for (const tab of keyboard.querySelectorAll("[data-layout]")) tab.ariaPressed = tab.dataset.layout === name;
}

function follow(element) {
  keyboard.hidden = !element?.matches(TYPED) || element.readOnly || sessionStorage.getItem("hasKeyboard");
  if (keyboard.hidden) return;
  if (element !== field) showLayout("lower");
  field = element;
  field.focus();
  field.scrollIntoView({ block: "nearest" });
}

// Unlike setting the value, these commands heed the caret and the field's length, and fire its events.
const insert = (text) => document.execCommand("insertText", false, text);
const erase = () => document.execCommand("delete");

function type(key) {
  if (key !== "小" && !MARKS[key]) return insert(key);
  const last = field.value.slice(0, field.selectionStart).at(-1) ?? "";
  const changed = MARKS[key] ? (last.normalize("NFD")[0] + MARKS[key]).normalize() : SMALL[FULL.indexOf(last)];
  if (last && changed?.length === 1 && erase()) insert(changed);
}

function press({ key, layout, ...control }) {
  if (key) type(key);
  if (layout) showLayout(layout);
  if ("erase" in control) erase();
  if (field.selectionEnd === field.value.length) field.scrollLeft = field.scrollWidth;
  if ("next" in control) {
    const fields = [...(field.form?.querySelectorAll(TYPED) ?? [])].filter((each) => each.checkVisibility());
    follow(fields[fields.indexOf(field) + 1]);
  }
}

// The field keeps the focus while keys are touched.
keyboard.onmousedown = (down) => down.preventDefault();
// Only once a touch is over, or the page would move under the finger.
addEventListener("click", ({ target }) => {
  if (keyboard.contains(target)) press(target.dataset);
  else follow(document.activeElement);
});
addEventListener("keydown", ({ key }) => {
  if (key.length > 1) return; // Volume buttons are keys too.
  sessionStorage.setItem("hasKeyboard", "yes");
  follow(null);
});
