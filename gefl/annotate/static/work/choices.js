// The buttons that answer the item in view.

import { fill } from "../dom.js";
import { classButtons, keyButton } from "../keys.js";
import { auditMode } from "./audit.js";
import { reviewMode } from "./review.js";
import { answer, classNames, state, view } from "./state.js";
import { wordsMode } from "./words.js";

/**
 * A mode can `render` itself, and `give` a list of classes to its `item` and go on; null skips.
 * Where an item can have several, the mode can `tick` them, and tell which are `ticked`.
 */
export const MODES = { words: wordsMode, review: reviewMode, audit: auditMode };

const ticks = (mode) => state.multi_label && mode.tick;

/** A key can be pressed before typed words are shown, so the mode is found only in its turn. */
const inTurn = (step, options) => answer(() => step(MODES[view.mode]), options);

function choose(name) {
  const step = (mode) => {
    if (!ticks(mode)) return mode.give([name]);
    const others = mode.ticked().filter((other) => other !== name);
    return mode.tick(mode.ticked().includes(name) ? others : [...others, name]);
  };
  inTurn(step, { hides: view.isLookingUp || !ticks(MODES[view.mode]) });
}

const confirm = () => inTurn((mode) => ticks(mode) && mode.give(mode.ticked()));

export function renderChoices() {
  const mode = MODES[view.mode];
  const ticked = mode.item() && ticks(mode) ? mode.ticked() : null;
  const buttons = [
    ...classButtons(classNames(), choose, ticked),
    ticked && keyButton("Enter", ticked.length ? "Confirm" : "No class", confirm),
    keyButton("S", mode.skipping, () => inTurn(({ give }) => give(null))),
  ];
  fill("choices", mode.item() && state.classes.length && buttons);
}
