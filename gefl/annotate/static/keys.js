// Buttons that one key or one click presses, and each class's key and colour.

import { byId, element } from "./dom.js";

const CLASS_KEYS = "1234567890ABCEFGHIJKLMNOQRTVXYZ"; // D, P, S, U and W are commands
const HUES = [258, 45, 160, 325, 95, 205, 15, 290, 135, 230];
const ARROWS = { ArrowLeft: "←", ArrowRight: "→" };
const SCROLLING = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", " "];

export function classColour(number) {
  if (number < 0) return {};
  const hue = HUES[number % HUES.length] + 17 * Math.floor(number / HUES.length);
  return { "--colour": `light-dark(oklch(50% 0.14 ${hue}), oklch(77% 0.12 ${hue}))` };
}

export const keyButton = (key, text, onclick) =>
  element("button", { onclick }, element("kbd", {}, key), " ", text);

/** Where several classes can be given, `chosen` lists those that are. */
export const classButtons = (names, choose, chosen = null) =>
  names.map((name, number) =>
    element(
      "button.class",
      {
        onclick: () => choose(name),
        style: classColour(number),
        ariaPressed: chosen?.includes(name) ?? null,
      },
      CLASS_KEYS[number] && element("kbd", {}, CLASS_KEYS[number]),
      element("bdi", {}, name),
    ),
  );

/** Safari ends a composition before the key that ended it arrives, but still marks that key. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** What a key stands for: as it is printed, or by its place where a layout has no such sign. */
function signOf({ key, code, shiftKey }) {
  if (/^[a-z0-9/]$/i.test(key)) return key.toUpperCase();
  if (key === "Enter" || key in ARROWS) return ARROWS[key] ?? key;
  if (shiftKey) return null;
  if (code.startsWith("Digit")) return code.at(-1); // French and Czech digits need Shift
  if (code.startsWith("Key") && !/^[ -~]$/.test(key)) return code.at(-1); // Russian, Arabic, Greek
  return code === "Slash" ? "/" : null;
}

function typeInField(event) {
  if (isComposing(event)) {
    // That key picks a candidate of the input method, and must not submit half a word.
    if (event.key === "Enter") event.preventDefault();
  } else if (event.key === "Escape" && !event.target.closest("dialog")) {
    event.preventDefault(); // which would also empty a search
    event.target.blur();
  }
}

/** A key presses the button that shows it, so the two can never disagree. */
function pressKey(event) {
  const { target, key } = event;
  if (target.matches("input, textarea, select")) return typeInField(event);
  const isCombination = event.ctrlKey || event.metaKey || event.altKey;
  if (isCombination && !event.getModifierState("AltGraph")) return;
  if (target.closest("dialog") || (target.matches("button") && /^(Enter| )$/.test(key))) return;
  if (SCROLLING.includes(key)) {
    const pane = byId("item");
    if (pane.scrollHeight > pane.clientHeight) pane.focus({ preventScroll: true });
    return;
  }
  const sign = signOf(event);
  const isShown = (kbd) => kbd.textContent === sign && kbd.offsetParent;
  const owner = [...document.querySelectorAll("kbd")].find(isShown)?.closest("button, form");
  if (!owner) return;
  event.preventDefault();
  if (owner.matches("form")) owner.elements[0].focus();
  else if (!event.repeat || "repeats" in owner.dataset) owner.click();
}

/** The second half of a double click would land on whatever has taken the button's place. */
function clickOnce(event) {
  const button = event.target.closest("button");
  if (!button || !event.detail) return;
  button.blur(); // or Enter and Space would press it again
  if (event.detail > 1 && !("repeats" in button.dataset)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function listenForKeys() {
  document.addEventListener("keydown", pressKey);
  document.addEventListener("click", clickOnce, { capture: true });
}
