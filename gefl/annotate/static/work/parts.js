// Small pieces that several parts of work mode show.

import { element, own } from "../dom.js";
import { percent } from "../format.js";
import { classColour } from "../keys.js";
import { classNames } from "./state.js";

const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;
const MAX_MARKED_LENGTH = 50_000;

export const colourOf = (name) => classColour(classNames().indexOf(name));

export const classChip = (name, ...extra) =>
  element("span.chip", { title: name, style: colourOf(name) }, own(name), ...extra);

export const removeButton = (title, onclick) =>
  element("button.remove", { title, ariaLabel: title, onclick }, "×");

/** A document's labels: the user's answer if there is one, else the model's. */
export function classChips({ answer, is_audited, predicted, confidence }) {
  const names = answer ?? predicted;
  if (!names) return [];
  const tick = is_audited ? " ✓ audit" : " ✓";
  const suffix = answer ? tick : names.length === 1 && ` ${percent(confidence)}`;
  return (names.length ? names : ["no class"]).map((name) => classChip(name, suffix));
}

/** A function that marks in a text what a search `found`, and `words` each in its own way. */
export function marker(found, words = new Map()) {
  const escaped = (piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = (word) =>
    UNSPACED.test(word) ? escaped(word) : `(?<![\\p{L}\\p{N}])${escaped(word)}(?![\\p{L}\\p{N}])`;
  const longestFirst = (texts) => [...texts].sort((a, b) => b.length - a.length);
  const split = (text, patterns) =>
    patterns.length ? text.split(new RegExp(`(${patterns.join("|")})`, "iu")) : [text];
  const searched = longestFirst(found).map(escaped);
  const weighed = longestFirst(words.keys()).map(whole);
  const markWord = (part, at) => {
    const look = at % 2 && words.get(part.toLowerCase());
    return look ? element(look.selector, { style: look.style }, part) : part;
  };
  const markWords = (text) =>
    text.length < MAX_MARKED_LENGTH ? split(text, weighed).map(markWord) : text;
  return (text) =>
    split(text, searched).flatMap((part, at) =>
      at % 2 ? element("mark.found", {}, part) : markWords(part),
    );
}

/** Bring a card into view where the page is one long column. */
export const reveal = (card) => card.scrollIntoView({ block: "nearest" });
