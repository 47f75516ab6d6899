// A suggested or typed word in context, and the keys that give it a class.

import { get } from "../api.js";
import { byId, element, fill, notice, onSubmit, own, quiet } from "../dom.js";
import { counted } from "../format.js";
import { isComposing, ownerOf, pressInView } from "../keys.js";
import { reveal } from "./parts.js";
import { perform, redraw, save, state, view } from "./state.js";

/** How many snippets each word gets, by the number of words in view. */
const SNIPPETS = { 1: 4, 2: 1 };

export function showWords(words) {
  Object.assign(view, { mode: "words", words });
  redraw();
  reveal(byId("question"));
}

/** Commas in `text` set words apart. A quick typist can give their class before they are shown. */
function askAboutTyped(text) {
  view.isLookingUp = true;
  const lookUp = perform(async () => showWords(await get("words", { text })));
  return lookUp.finally(() => (view.isLookingUp = false));
}

/** After Enter, letters type another word, and a digit gives the class and leaves the box. */
export function wireWordBox() {
  const box = byId("find").elements.text;
  const usual = box.placeholder;
  const awaitsClass = () => !box.value && box.placeholder !== usual;
  onSubmit("find", (text) => {
    box.placeholder = "Its class's digit, or Esc";
    return askAboutTyped(text);
  });
  box.onblur = () => (box.placeholder = usual);
  box.onkeydown = (event) => {
    if (isComposing(event) || !awaitsClass() || event.ctrlKey || event.metaKey) return;
    // On a French keyboard, the key of a digit may as well be the first letter of a word.
    const button = /^\d$/.test(event.key) && ownerOf(event.key);
    if (button || event.key === "/") event.preventDefault();
    if (!button) return;
    event.stopPropagation();
    box.blur();
    pressInView(button);
  };
}

export const askAboutWord = (word) => askAboutTyped(word.includes(",") ? `"${word}"` : word);

export const wordsMode = {
  enter: () => perform(() => showWords(null), { hides: true }),
  item: () => view.words,
  skipping: "Skip",
  render,

  /** The next word appears only once this answer is on disk. */
  async give(labels) {
    const words = view.words.map(({ word }) => word);
    await save({ kind: "word", words, label: labels && labels[0] });
    view.words = null;
  },
};

function render() {
  view.words ??= state.suggested;
  fill("verdict");
  if (!state.classes.length) {
    const help =
      "Type each name in the class box and press Enter. Or start from a group under Topics.";
    fill("item", notice("Name your classes", help));
  } else if (!view.words) {
    fill("item", notice("No words left", "You have answered every word there is to suggest."));
  } else {
    const cards = view.words.flatMap(inContext(SNIPPETS[view.words.length] ?? 0));
    fill("item", element(view.words.length > 1 ? "div.several" : "div", {}, cards));
  }
}

const inContext =
  (room) =>
  ({ word, documents, snippets, near }) => {
    const found = documents ? `in ${counted(documents, "document")}` : "in no document";
    const chip = (each) => element("button.chip", { onclick: () => askAboutWord(each) }, each);
    return [
      element("div.heading", {}, own(word, "h2"), quiet(found)),
      ...snippets.slice(0, room).map(snippet),
      near.length && element("div.chips", {}, quiet("Did you mean"), near.map(chip)),
    ];
  };

const snippet = ([before, match, after]) =>
  element(
    "p.snippet",
    { dir: "auto", title: before + match + after },
    element("span", {}, before),
    element("mark", {}, match),
    element("span", {}, after),
  );
