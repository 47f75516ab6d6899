// Buttons that one key presses, and each class's key and colour.

import { element } from "./dom.js";

const CLASS_KEYS = "1234567890ABCEFGHIJKLMNOQRTVXYZ"; // D, P, S, U and W are commands
const HUES = [258, 45, 160, 325, 95, 205, 15, 290, 135, 230];

export function classColour(number) {
  const hue = HUES[number % HUES.length] + 17 * Math.floor(number / HUES.length);
  return { "--colour": `light-dark(oklch(52% 0.14 ${hue}), oklch(77% 0.12 ${hue}))` };
}

export const keyButton = (key, text, onclick) =>
  element("button", { onclick }, key && element("kbd", {}, key), " ", text);

export const classButtons = (names, choose) =>
  names.map((name, number) =>
    element(
      "button.class",
      { onclick: () => choose(name), style: classColour(number) },
      CLASS_KEYS[number] && element("kbd", {}, CLASS_KEYS[number]),
      name,
    ),
  );

/** A key presses the button that shows it, so the two can never disagree. */
export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    const isCombination = event.ctrlKey || event.metaKey || event.altKey;
    if (event.target.matches("input")) {
      if (event.key === "Escape") event.target.blur();
    } else if (!isCombination && !event.repeat) {
      const keys = [...document.querySelectorAll("kbd")];
      const owner = keys.find((key) => key.textContent === event.key.toUpperCase())?.parentElement;
      if (!owner) return;
      event.preventDefault();
      if (owner.matches("form")) owner.elements[0].focus();
      else owner.click();
    }
  });
}
