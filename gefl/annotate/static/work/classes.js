// Each class with its predicted share, its keywords and the words that the model added.

import { classColour } from "../choices.js";
import { element, fill, meter, quiet } from "../dom.js";
import { percent } from "../format.js";
import { change } from "./figures.js";
import { askAboutWord, removeWord } from "./state.js";

const entry = (figures, name) =>
  figures && Object.hasOwn(figures.classes, name) ? figures.classes[name] : null;

export function renderClasses({ classes, model, warnings }) {
  const rows = classes.map(({ name, keywords }, number) => {
    const [now, before] = [entry(model, name), entry(model?.before, name)];
    return element(
      "li",
      { style: classColour(number) },
      heading(name, now, before),
      meter(now?.share ?? 0),
      element(
        "div.chips",
        {},
        keywords.length ? keywords.map(keyword) : quiet(wordless(now)),
        now?.learned.length && element("i.quiet", {}, "learned:"),
        now?.learned.map((word) => learned(word, before && !before.learned.includes(word))),
      ),
    );
  });
  fill("classes", rows);
  fill(
    "warnings",
    warnings.map((text) => element("li", {}, text)),
  );
}

const wordless = (now) => (now?.is_catch_all ? "No words, so it takes the rest." : "No words yet.");

const heading = (name, now, before) =>
  element(
    "div.heading",
    {},
    element("h3", {}, name),
    element("small", {}, now?.coverage && `keywords in ${percent(now.coverage)}`),
    now && change(now.share, before?.share),
    now && element("b", { title: "Predicted share of the documents" }, percent(now.share)),
  );

export const removeButton = (title, onclick, value = "") =>
  element("button.remove", { title, ariaLabel: title, onclick, value }, "×");

const keyword = ({ word, label, negative, is_plain }) =>
  element(
    "span.chip",
    is_plain ? {} : { title: "Change this one in the words file" },
    negative && element("i", {}, "not "),
    word,
    is_plain && removeButton(`Remove ${word}`, () => removeWord(word, label)),
  );

const learned = (word, isNew) =>
  element(
    `button.chip.learned${isNew ? ".new" : ""}`,
    { title: "Learned by the model. Click to label it.", onclick: () => askAboutWord(word) },
    word,
  );
