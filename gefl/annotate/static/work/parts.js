// Small pieces that several parts of work mode show.

import { element, own } from "../dom.js";
import { percent } from "../format.js";
import { classColour } from "../keys.js";
import { classNames } from "./state.js";

const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;
const MAX_MARKED = 50_000; // characters

export const colourOf = (name) => classColour(classNames().indexOf(name));

export const classChip = (name, ...extra) =>
  element("span.chip", { style: colourOf(name) }, own(name), ...extra);

export const removeButton = (title, onclick) =>
  element("button.remove", { title, ariaLabel: title, onclick }, "×");

/** A document's labels: the user's own if there are any, else the model's. */
export function classChips({ own, predicted, confidence }) {
  const names = own ?? predicted;
  if (!names) return [];
  const suffix = own ? " ✓" : names.length === 1 && ` ${percent(confidence)}`;
  return names.length ? names.map((name) => classChip(name, suffix)) : [classChip("no class")];
}

/** A function that marks in a text what was searched for, and `words` each in its own way. */
export function marker(search, words = new Map()) {
  const escaped = (piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = (word) =>
    UNSPACED.test(word) ? escaped(word) : `(?<![\\p{L}\\p{N}])${escaped(word)}(?![\\p{L}\\p{N}])`;
  const pieces = [
    ...search.split(/\s+/).filter(Boolean).map(escaped),
    ...[...words.keys()].sort((a, b) => b.length - a.length).map(whole),
  ];
  const pattern = new RegExp(`(${pieces.join("|")})`, "iu");
  const dressed = (part, at) => {
    const { selector = "mark", style } = words.get(part.toLowerCase()) ?? {};
    return at % 2 ? element(selector, { style }, part) : part;
  };
  return (text) =>
    pieces.length && text.length < MAX_MARKED ? text.split(pattern).map(dressed) : text;
}

/** Bring a card into view where the page is one long column. */
export const reveal = (card) => card.scrollIntoView({ block: "nearest" });
