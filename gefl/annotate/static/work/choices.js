// The buttons that answer the item in view.

import { fill } from "../dom.js";
import { classButtons, keyButton } from "../keys.js";
import { auditMode } from "./audit.js";
import { reviewMode } from "./review.js";
import { answer, classNames, state, view } from "./state.js";
import { topicsMode } from "./topics.js";
import { wordsMode } from "./words.js";

/** A mode can `render` itself, and `give` a list of classes to its `item`. Null skips the item. */
export const MODES = { topics: topicsMode, words: wordsMode, review: reviewMode, audit: auditMode };

/** Where a document can have several classes, keys tick them, and nothing is saved until Enter. */
const isTicking = () => state.multi_label && view.mode !== "words";
const ticked = () => view.ticked.filter((name) => classNames().includes(name));

/** A key can be pressed before typed words are shown, so the mode is found only in its turn. */
const give = (labels) => MODES[view.mode].item() && MODES[view.mode].give(labels);

function choose(name) {
  const step = () => {
    if (!isTicking()) return give([name]);
    const others = view.ticked.filter((other) => other !== name);
    view.ticked = view.ticked.includes(name) ? others : [...others, name];
  };
  answer(step, { hides: view.isLookingUp || !isTicking() });
}

const confirm = () => answer(() => ticked().length && give(ticked()));

export function renderChoices() {
  const mode = MODES[view.mode];
  const buttons = [
    ...classButtons(classNames(), choose, isTicking() ? ticked() : null),
    isTicking() && keyButton("Enter", "Confirm", confirm),
    isTicking() && keyButton("-", "No class", () => answer(() => give([]))),
    keyButton("S", mode.skipping, () => answer(() => give(null))),
  ];
  fill("choices", mode.item() && state.classes.length && buttons);
}
