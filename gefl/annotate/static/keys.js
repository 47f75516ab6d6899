// Buttons that one key or one click presses, and each class's key and colour.

import { byId, element, isInView, showAlert } from "./dom.js";

const CLASS_KEYS = "1234567890ABCEFGHIJKLMNOQRTVXYZ";
const COMMANDS = ["D", "S", "U", "⇧U", "W"]; // P pauses a study, so it is no class's key either.
const HUES = [258, 45, 160, 325, 95, 205, 15, 290, 135, 230];
const NAMED_KEYS = { ArrowLeft: "←", ArrowRight: "→", Enter: "Enter", "-": "-" };
const SCROLLING = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", " "];
const DOUBLE_PRESS_MS = 400;
const TYPING_PAUSE_MS = 1000;

let lastEnter = -Infinity;
let lastStrayLetter = -Infinity;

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
        title: name,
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
  const isLatin = /^[a-z0-9/]$/i.test(key);
  // Russian, Arabic and Greek keyboards have no Latin letters.
  const isOtherLetter = code.startsWith("Key") && !/^[ -~]$/.test(key);
  if (isLatin || isOtherLetter) {
    const sign = isLatin ? key.toUpperCase() : code.at(-1);
    return shiftKey && sign === "U" ? "⇧U" : sign;
  }
  if (shiftKey) return null;
  if (code.startsWith("Digit")) return code.at(-1); // French and Czech digits need Shift.
  return NAMED_KEYS[key] ?? (code === "Slash" ? "/" : null);
}

/** The visible button or text box that shows this sign. */
export function ownerOf(sign) {
  const showsSign = (kbd) => kbd.textContent === sign && kbd.offsetParent;
  return [...document.querySelectorAll("kbd")].find(showsSign)?.closest("button, form");
}

function typeInField(event) {
  if (isComposing(event)) {
    // That key picks a candidate of the input method, and must not submit half a word.
    if (event.key === "Enter") event.preventDefault();
  } else if (event.key === "Escape" && !event.target.closest("dialog")) {
    event.preventDefault(); // Escape would also empty a search box.
    event.target.blur();
  }
}

/** After a letter that means nothing here, the rest of the word being typed is ignored too. */
function isStrayTyping(sign, owner, now) {
  const isMeant = (owner || COMMANDS.includes(sign)) && now - lastStrayLetter > TYPING_PAUSE_MS;
  if (isMeant || !/^⇧?[A-Z]$/.test(sign)) return false;
  lastStrayLetter = now;
  if (ownerOf("/")) showAlert("Letters are commands here. To type a word, press / first.");
  return true;
}

/** The second half of a double press would confirm a document that nobody has read. */
function isDoubleEnter(sign, now) {
  const isDouble = sign === "Enter" && now - lastEnter < DOUBLE_PRESS_MS;
  lastEnter = sign === "Enter" ? now : -Infinity;
  return isDouble;
}

/** A key presses the button that shows it, so the two can never disagree. */
function pressKey(event) {
  const { target, key, timeStamp } = event;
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
  const owner = ownerOf(sign);
  if (isDoubleEnter(sign, timeStamp) || isStrayTyping(sign, owner, timeStamp) || !owner) return;
  event.preventDefault();
  if (owner.matches("form")) owner.elements[0].focus();
  else if (!event.repeat || "repeats" in owner.dataset) pressInView(owner);
}

/** If the page is scrolled away from what a key would act on, the key only brings that back. */
export function pressInView(button) {
  const isAnswer = button.closest("#choices");
  const actedOn = isAnswer ? byId("item") : button.closest("#last-action");
  if (!actedOn || isInView(actedOn)) button.click();
  else actedOn.closest(".card").scrollIntoView({ block: isAnswer ? "start" : "end" });
}

/** The second half of a double click would land on whatever has taken the button's place. */
function clickOnce(event) {
  const button = event.target.closest("button");
  if (!button || !event.detail) return;
  button.blur(); // Otherwise Enter and Space would press it again.
  if (event.detail > 1 && !("repeats" in button.dataset)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function listenForKeys() {
  document.addEventListener("keydown", pressKey);
  document.addEventListener("click", clickOnce, { capture: true });
}
